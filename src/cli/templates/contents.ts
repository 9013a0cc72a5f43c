import { WorkloadType } from '../../contract/workloads';
import { referencesIn, type Template } from './template';

/** Stands in a preview for what a manifest or a chart holds. */
export const HIDDEN = '(not shown)';

const CLAIM_TYPES: string[] = [WorkloadType.MANIFEST_CLAIM, WorkloadType.CHART_CLAIM];
const CONTENT_TYPES = [...CLAIM_TYPES, WorkloadType.MANIFEST, WorkloadType.CHART];
/** Any other property is hidden, so that a new one cannot leak. */
const SHOWN =
  /^(ServiceToken|ServiceTimeout|TimeoutSeconds|Claim|Adopt|Wait|Retained|Revision|Chart|Version|Release|Namespace|CreateNamespace|SkipCrds|UpdateCrds|DeleteData)$/;

export function isClaimType(type: string): boolean {
  return CLAIM_TYPES.includes(type);
}

/** Whether it is one of the two resources of a manifest or a chart. */
export function isContentType(type: string): boolean {
  return CONTENT_TYPES.includes(type);
}

export function holdsContents(template: Template | undefined): boolean {
  return Object.values(template?.Resources ?? {}).some(({ Type }) => isContentType(Type));
}

/** The path of the property that a path lies in, if no preview may show what that holds. */
export function hiddenProperty(type: string, path: string): string | undefined {
  const [section, name = ''] = path.split('.');
  return isContentType(type) && section === 'Properties' && !SHOWN.test(name) ? `${section}.${name}` : undefined;
}

/** The parameters and mappings whose values go into a manifest or a chart, and the resources whose attributes do. */
export function contentInputs(...templates: (Template | undefined)[]): string[] {
  const resources = templates.flatMap((template) => Object.values(template?.Resources ?? {}));
  return resources.flatMap(({ Type, Properties = {} }) =>
    Object.entries(Properties).flatMap(([name, value]) =>
      hiddenProperty(Type, `Properties.${name}`) ? referencesIn(value) : [],
    ),
  );
}
