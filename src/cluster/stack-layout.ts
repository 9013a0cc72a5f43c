/**
 * How the parts of a cluster become CloudFormation stacks. A deployed cluster cannot change its layout.
 *
 * A part is a piece that can be deployed by itself, such as the network, the control plane or one node group.
 */
export enum StackLayout {
  /** One top-level stack for each part, which `cdk deploy` updates alone. */
  SEPARATE = 'separate',
  /** Nested stacks under one root stack, which `kube-stacks deploy --targets` updates alone. */
  NESTED = 'nested',
  /** No stacks of its own: everything goes into the enclosing stack, such as a StackSet's template. */
  INLINE = 'inline',
}
