import type { IConstruct } from 'constructs';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import { checkFlags } from './validate';

const PROP = 'controllers.apiServerExtraArgs';
const RESERVED = /^(secure-port|service-cluster-ip-range|etcd-(servers|cafile|certfile|keyfile))$/;

const isOff = (value: string): boolean => /^(0|f|false)$/i.test(value);
const lists = (value: string, item: string): boolean => value.split(',').includes(item);

/** Flags that are the user's to set, apart from the values that the cluster cannot live with. */
const HARMFUL = [
  {
    name: 'anonymous-auth',
    when: isOff,
    outcome: "the load balancer's health check, which is anonymous, would fail for every controller",
  },
  { name: 'enable-bootstrap-token-auth', when: isOff, outcome: 'no node could join the cluster' },
  {
    name: 'authorization-mode',
    when: (value: string) => !lists(value, 'Node') || !lists(value, 'RBAC') || lists(value, 'AlwaysAllow'),
    outcome: 'the Node and RBAC authorizers, which the cluster relies on, would not decide who may do what',
  },
  {
    name: 'disable-admission-plugins',
    when: (value: string) => lists(value, 'NodeRestriction'),
    outcome: 'any node could change another',
  },
];

export function checkApiServerFlags(scope: IConstruct, flags: Record<string, string> = {}): void {
  checkFlags(scope, PROP, flags, RESERVED);
  for (const { name, when, outcome } of HARMFUL) {
    const value = flags[name];
    if (isKnown(value) && when(value)) {
      fail(scope, `${PROP} gives '${name}' the value ${JSON.stringify(value)}, so ${outcome}; remove the flag`);
    }
  }
}
