/**
 * The environment for an app whose templates the CDK should validate, or need not. Its built-in validator takes seconds.
 * The variable changes no template and stops none of the app's own plugins. A value that the user has set stands.
 */
export function validatorEnvironment(wanted: boolean): Record<string, string> {
  return wanted || process.env.CDK_VALIDATION ? {} : { CDK_VALIDATION: 'false' };
}
