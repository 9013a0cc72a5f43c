import { minorDistance } from './versions';

/** A change that cannot work. `catchUp` says that a deploy without it would help. */
export class Refusal extends Error {
  public constructor(
    message: string,
    public readonly catchUp = false,
  ) {
    super(message);
  }
}

export function checkNotAhead(version: string, controlPlaneVersion: string): void {
  if (minorDistance(version, controlPlaneVersion) > 0) {
    throw new Refusal(
      `the code says ${version} and the control plane runs ${controlPlaneVersion}; deploy the control plane first`,
    );
  }
}
