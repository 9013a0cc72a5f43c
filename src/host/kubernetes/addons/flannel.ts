import { type ControllerSettings, HostPort } from '../../../contract/host-settings';
import { allow, hostDaemon, NAMESPACE } from './objects';

const NAME = 'flannel';
const IMAGE = 'ghcr.io/flannel-io/flannel:v0.27.4';
const PLUGIN_IMAGE = 'ghcr.io/flannel-io/flannel-cni-plugin:v1.8.0-flannel1';

/** Each is mounted at the path that it has on the host. */
const HOST_PATHS = {
  plugins: { path: '/opt/cni/bin', type: 'DirectoryOrCreate' },
  networks: { path: '/etc/cni/net.d', type: 'DirectoryOrCreate' },
  state: { path: '/run/flannel', type: 'DirectoryOrCreate' },
  'iptables-lock': { path: '/run/xtables.lock', type: 'FileOrCreate' },
};
const CONFIG_MOUNT = { name: 'config', mountPath: '/etc/kube-flannel' };

const CNI_NETWORK = {
  name: 'pods',
  cniVersion: '1.0.0',
  plugins: [
    { type: 'flannel', delegate: { isDefaultGateway: true, hairpinMode: true } },
    { type: 'portmap', capabilities: { portMappings: true } },
  ],
};

/** A VXLAN overlay, which needs no routes in the VPC. */
export function flannelObjects(settings: ControllerSettings): object[] {
  const image = settings.images?.flannel ?? IMAGE;
  const data = {
    'net-conf.json': JSON.stringify({ Network: settings.podCidr, Backend: { Type: 'vxlan', Port: HostPort.VXLAN } }),
    'cni.json': JSON.stringify(CNI_NETWORK),
  };
  const rules = [
    allow(['get', 'list', 'watch'], ['nodes']),
    allow(['patch'], ['nodes/status']),
    allow(['get'], ['pods']),
  ];
  const pod = {
    initContainers: [
      {
        name: 'copy-plugin',
        image: settings.images?.flannelPlugin ?? PLUGIN_IMAGE,
        command: ['cp', '-f', '/flannel', `${HOST_PATHS.plugins.path}/flannel`],
        volumeMounts: [mount('plugins')],
      },
      {
        name: 'copy-network',
        image,
        command: ['cp', '-f', `${CONFIG_MOUNT.mountPath}/cni.json`, `${HOST_PATHS.networks.path}/10-flannel.conflist`],
        volumeMounts: [mount('networks'), CONFIG_MOUNT],
      },
    ],
    containers: [
      {
        name: NAME,
        image,
        command: ['/opt/bin/flanneld', '--kube-subnet-mgr', '--ip-masq'],
        env: [ownField('POD_NAME', 'metadata.name'), ownField('POD_NAMESPACE', 'metadata.namespace')],
        securityContext: { capabilities: { add: ['NET_ADMIN', 'NET_RAW'] } },
        resources: { requests: { cpu: '100m', memory: '50Mi' } },
        volumeMounts: [mount('state'), mount('iptables-lock'), CONFIG_MOUNT],
      },
    ],
    volumes: [
      ...Object.entries(HOST_PATHS).map(([name, hostPath]) => ({ name, hostPath })),
      { name: CONFIG_MOUNT.name, configMap: { name: NAME } },
    ],
  };
  return [
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: NAME, namespace: NAMESPACE }, data },
    ...hostDaemon(NAME, rules, pod),
  ];
}

function mount(name: keyof typeof HOST_PATHS): object {
  return { name, mountPath: HOST_PATHS[name].path };
}

function ownField(name: string, fieldPath: string): object {
  return { name, valueFrom: { fieldRef: { fieldPath } } };
}
