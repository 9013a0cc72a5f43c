/** CloudFormation reads a secret again only when its resource changes, and an SSM reference with a version never differs. */
export function lateValueIn(type: string, properties: object): string | undefined {
  if (type === 'AWS::CloudFormation::Stack') return 'the inputs of a nested stack';
  const text = JSON.stringify(properties);
  if (text.includes('"Fn::GetStackOutput"')) return "another stack's output";
  return /\{\{resolve:ssm:[^:}"]*(\}\}|(?="))/.exec(text)?.[0];
}
