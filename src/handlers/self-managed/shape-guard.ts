import type { GuardProperties } from '../../contract/self-managed';
import type { Provider } from '../common/custom-resource';
import { deleteParameter, readParameter, writeParameter } from '../common/parameters';
import { readStack } from '../common/stacks';

/**
 * Refuses an update before anything that depends on the guard is touched. It compares with the last shape that it
 * accepted, because after an update that was not rolled back the event's old properties may be ones that it refused.
 */
export function shapeGuard<Shape>(
  problemOf: (deployed: Shape, wanted: Shape) => string | undefined,
): Provider<GuardProperties<Shape>> {
  return {
    async resolve({ StackId, ResourceProperties: { Parameter, Shape: wanted }, OldResourceProperties: previous }) {
      const record = (): Promise<void> => writeParameter(Parameter, JSON.stringify(wanted));
      if (previous && (await readStack(StackId)).rollingBack) {
        // A failure here would wedge the stack.
        await record().catch((error: Error) => console.error(error.message));
        return {};
      }
      if (previous) {
        const recorded = await readParameter(Parameter);
        const problem = problemOf(recorded ? JSON.parse(recorded) : previous.Shape, wanted);
        if (problem) throw new Error(problem);
      }
      await record();
      return {};
    },
    remove: ({ ResourceProperties }) => deleteParameter(ResourceProperties.Parameter),
  };
}
