export const POLICY_VERSION = '2012-10-17';

/** An IAM policy as plain data. A statement allows, unless it says otherwise. */
export function policyDocument(...statements: object[]): object {
  return { Version: POLICY_VERSION, Statement: statements.map((statement) => ({ Effect: 'Allow', ...statement })) };
}
