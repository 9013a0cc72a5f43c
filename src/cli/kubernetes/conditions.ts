export function isReady({
  status,
}: {
  readonly status?: { conditions?: { type: string; status: string }[] };
}): boolean {
  return status?.conditions?.some((each) => each.type === 'Ready' && each.status === 'True') ?? false;
}
