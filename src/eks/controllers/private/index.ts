export { addClusterAutoscaler } from './autoscaler';
export { addNeuronDevicePlugin, addNvidiaDevicePlugin } from './device-plugins';
export { addLoadBalancerController } from './load-balancer';
