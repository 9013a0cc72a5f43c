/** What to do when kubectl, with the caller's AWS credentials, fails with this line on an EKS cluster. */
export function eksAccessRemedy(failure: string): string | undefined {
  if (/must be logged in|\((Unauthorized|Forbidden)\)/.test(failure)) {
    return 'whoever deploys a cluster does not get access to it by that, so use a role that is listed in adminRoleArns, or pass --kubeconfig';
  }
  if (failure.startsWith('Unable to connect to the server')) {
    return 'if the endpoint is private or has publicAccessCidrs, run this from a network that can reach it';
  }
  return undefined;
}
