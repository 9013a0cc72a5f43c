// What would deploy, and then leave a cluster that cannot boot.
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import { Alias, Key } from 'aws-cdk-lib/aws-kms';
import { App, Stack } from 'aws-cdk-lib/core';
import { KubernetesVersion, PodNetwork } from '../../src';
import { etcdChangeProblem } from '../../src/contract/self-managed';
import { declareCluster, ENV, flatten, resourcesOf, type Source, templatesOf, userDataOf } from './synthesize';

const version = KubernetesVersion.of;
const declare = (source: Source) => () => declareCluster(new App(), source);

describe("the cloud controller's image", () => {
  test('has to be named for a minor with no known tag', () => {
    expect(declare({ version: version('1.99.0') })).toThrow(
      /Own\/ControlPlane: .*1\.99.*mirrors\.cloudControllerImage/,
    );
    expect(declare({ version: version('1.99.0'), mirrors: { cloudControllerImage: 'own/ccm:1' } })).not.toThrow();
  });

  test('stays out of the user data, like every default image', () => {
    expect(userDataOf(templatesOf().ControlPlane)).toContain('"images":{}');
  });
});

describe('a cluster with no route to the internet', () => {
  const offline = { network: { internetAccess: false }, etcd: { downloadUrl: 'https://mirror.example.com/etcd' } };
  const mirrors = { packageRepository: 'https://mirror.example.com/rpm', imageRepository: 'mirror.example.com' };

  test("needs mirrors of Flannel's images too", () => {
    expect(declare({ ...offline, mirrors })).toThrow('or set mirrors.flannelImage, mirrors.flannelPluginImage');
    expect(declare({ ...offline, mirrors: { ...mirrors, flannelImage: 'a' } })).toThrow(
      /or set mirrors.flannelPluginImage$/,
    );
    expect(declare({ ...offline, mirrors: { ...mirrors, flannelImage: 'a', flannelPluginImage: 'b' } })).not.toThrow();
  });

  test('reaches STS, which tells the controllers who asks to join', () => {
    const { Network } = templatesOf({ ...offline, mirrors, podNetwork: PodNetwork.NONE });
    const services = Object.values(resourcesOf(Network, 'EC2::VPCEndpoint')).map((it) => it.Properties.ServiceName);
    expect(services.map(flatten)).toContain('com.amazonaws.<AWS::Region>.sts');
  });
});

describe("the API server's flags", () => {
  test.each([
    ['anonymous-auth', 'false', "load balancer's health check"],
    ['anonymous-auth', '0', "load balancer's health check"],
    ['enable-bootstrap-token-auth', 'False', 'no node could join the cluster'],
    ['authorization-mode', 'RBAC', 'Node and RBAC'],
    ['authorization-mode', 'Node,RBAC,AlwaysAllow', 'Node and RBAC'],
    ['disable-admission-plugins', 'Priority,NodeRestriction', 'any node could change another'],
  ])('cannot have %s=%s', (name, value, why) => {
    expect(declare({ controllers: { apiServerExtraArgs: { [name]: value } } })).toThrow(
      new RegExp(`apiServerExtraArgs gives '${name}' the value "${value}".*${why}`),
    );
  });

  test('can have harmless values of the same flags', () => {
    const apiServerExtraArgs = {
      'anonymous-auth': 'true',
      'authorization-mode': 'Node,RBAC,Webhook',
      'disable-admission-plugins': 'Priority',
    };
    expect(declare({ controllers: { apiServerExtraArgs } })).not.toThrow();
  });
});

describe("etcd's version", () => {
  test.each([
    ['3.5.30', '3.6.14', 'go to 3.5.33 first'],
    ['3.5.32', '3.6.14', undefined],
    ['3.6.10', '3.7.1', 'go to 3.6.14 first'],
    ['3.6.11', '3.7.1', undefined],
    ['3.5.24', '3.5.30', undefined],
    ['3.5.30', '3.7.1', 'cannot skip a minor'],
  ])('from %s to %s', (from, to, problem) => {
    const shape = (Version: string) => ({ Version, MemberCount: '3' });
    expect(etcdChangeProblem(shape(from), shape(to))).toEqual(problem && expect.stringContaining(problem));
  });

  test.each([
    ['1.31.13', '1.31.14'],
    ['1.32.9', '1.32.10'],
    ['1.33.5', '1.33.6'],
  ])('may be 3.5.21 under Kubernetes %s, and not under %s', (before, after) => {
    const etcd = { version: '3.5.21' };
    expect(declare({ etcd, version: version(before) })).not.toThrow();
    expect(declare({ etcd, version: version(after) })).toThrow('use 3.5.24 or later');
  });

  test.each([
    [undefined, "etcd.version to '3.5.33'"],
    ['3.6.13', "etcd.version to '3.6.14'"],
    ['3.5.33', undefined],
    ['3.7.1', undefined],
  ])('%s gets a warning if it has a known flaw', (etcdVersion, remedy) => {
    const [, , stack] = declareCluster(new App(), { etcd: { version: etcdVersion } }).stacks;
    const warnings = Annotations.fromStack(stack).findWarning('*', Match.anyValue());
    expect(warnings.map(({ entry }) => entry.data)).toEqual(remedy ? [expect.stringContaining(remedy)] : []);
  });
});

describe('a member may attach a volume, and only through EC2 use its key, when that is', () => {
  const KEY = 'arn:aws:kms:eu-west-1:111111111111:key/1234abcd-12ab-34cd-56ef-1234567890ab';
  const ANY_KEY = 'arn:<AWS::Partition>:kms:<AWS::Region>:*:key/*';

  test.each<[string, (stack: Stack) => Source['etcd'], string]>([
    ["the account's default", () => ({}), ANY_KEY],
    ['known by its alias', (stack) => ({ volumeKey: Alias.fromAliasName(stack, 'Key', 'alias/disks') }), ANY_KEY],
    ['known by its ARN', (stack) => ({ volumeKey: Key.fromKeyArn(stack, 'Key', KEY) }), KEY],
  ])('%s', (_, etcd, resource) => {
    const { Etcd } = templatesOf((app) => ({ etcd: etcd(new Stack(app, 'Mine', { env: ENV })) }));
    const statements = Object.values(resourcesOf(Etcd, 'IAM::Policy'))
      .flatMap((policy) => policy.Properties.PolicyDocument.Statement)
      .filter(({ Action }) => String(Action).includes('kms:'));
    const grant = statements.find(({ Action }) => Action === 'kms:CreateGrant');
    expect(grant?.Condition.Bool).toEqual({ 'kms:GrantIsForAWSResource': true });
    for (const { Resource, Condition } of statements) {
      expect(flatten(Resource)).toBe(resource);
      expect(flatten(Condition.StringEquals['kms:ViaService'])).toBe('ec2.<AWS::Region>.amazonaws.com');
    }
  });
});
