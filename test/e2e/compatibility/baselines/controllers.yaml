# Written by `npm run baseline`.
Cluster-Addons:
  AddoncorednsC22F02A6:
    AddonName: coredns
    ClusterName: Cluster
    Type: AWS::EKS::Addon
  AddoncorednsVersionE1170B33:
    ServiceToken: '{"Fn::ImportValue":"Cluster-Support:ServiceToken"}'
    Type: Custom::AddonVersion
  output AddonCoredns:
    Value: '{"Fn::GetAtt":["AddoncorednsVersionE1170B33","Version"]}'
  output Version:
    Value: "1.35"
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "1"
  tag kube-stacks:role:
    Value: addons
Cluster-ControlPlane:
  Accesse6250d80:
    ClusterName: Cluster
    PrincipalArn: arn:aws:iam::111111111111:role/Admin
  Cluster:
    AccessConfig/BootstrapClusterCreatorAdminPermissions: "false"
    BootstrapSelfManagedAddons: "false"
    KubernetesNetworkConfig/IpFamily: ipv4
    Name: Cluster
    RoleArn: '{"Fn::GetAtt":["Role1ABCC5F0","Arn"]}'
    Type: AWS::EKS::Cluster
  Guard:
    ServiceToken: '{"Fn::ImportValue":"Cluster-Support:ServiceToken"}'
    Type: Custom::VersionGuard
  Logs:
    DeletionPolicy: Retain
    LogGroupName: /aws/eks/Cluster/cluster
    Type: AWS::Logs::LogGroup
    UpdateReplacePolicy: Retain
  LogsName:
    ServiceToken: '{"Fn::ImportValue":"Cluster-Support:ServiceToken"}'
    Type: Custom::ClusterLogs
  Role1ABCC5F0:
    Type: AWS::IAM::Role
  export Cluster-ControlPlane:ClusterArn:
    Value: '{"Fn::GetAtt":["Cluster","Arn"]}'
  export Cluster-ControlPlane:Endpoint:
    Value: '{"Fn::GetAtt":["Cluster","Endpoint"]}'
  export Cluster-ControlPlane:OidcIssuerUrl:
    Value: '{"Fn::GetAtt":["Cluster","OpenIdConnectIssuerUrl"]}'
  export Cluster-ControlPlane:SecurityGroupId:
    Value: '{"Fn::GetAtt":["Cluster","ClusterSecurityGroupId"]}'
  output ClusterArn:
    Value: '{"Fn::GetAtt":["Cluster","Arn"]}'
  output Endpoint:
    Value: '{"Fn::GetAtt":["Cluster","Endpoint"]}'
  output KubeconfigCommand:
    Value: '{"Fn::Join":["",["aws eks update-kubeconfig --region ",{"Ref":"AWS::Region"}," --name Cluster"]]}'
  output OidcIssuerUrl:
    Value: '{"Fn::GetAtt":["Cluster","OpenIdConnectIssuerUrl"]}'
  output SecurityGroupId:
    Value: '{"Fn::GetAtt":["Cluster","ClusterSecurityGroupId"]}'
  output Version:
    Value: "1.35"
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
  parameter RollbackPermit:
    Default: none
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "1"
  tag kube-stacks:role:
    Value: control-plane
Cluster-Network:
  AssociationPrivate1:
    RouteTableId: '{"Ref":"RouteTablePrivate1"}'
    SubnetId: '{"Ref":"SubnetPrivate1"}'
    Type: AWS::EC2::SubnetRouteTableAssociation
  AssociationPrivate2:
    RouteTableId: '{"Ref":"RouteTablePrivate2"}'
    SubnetId: '{"Ref":"SubnetPrivate2"}'
    Type: AWS::EC2::SubnetRouteTableAssociation
  AssociationPrivate3:
    RouteTableId: '{"Ref":"RouteTablePrivate3"}'
    SubnetId: '{"Ref":"SubnetPrivate3"}'
    Type: AWS::EC2::SubnetRouteTableAssociation
  AssociationPublic1:
    RouteTableId: '{"Ref":"RouteTablePublic1"}'
    SubnetId: '{"Ref":"SubnetPublic1"}'
    Type: AWS::EC2::SubnetRouteTableAssociation
  AssociationPublic2:
    RouteTableId: '{"Ref":"RouteTablePublic2"}'
    SubnetId: '{"Ref":"SubnetPublic2"}'
    Type: AWS::EC2::SubnetRouteTableAssociation
  AssociationPublic3:
    RouteTableId: '{"Ref":"RouteTablePublic3"}'
    SubnetId: '{"Ref":"SubnetPublic3"}'
    Type: AWS::EC2::SubnetRouteTableAssociation
  GatewayAttachment:
    Type: AWS::EC2::VPCGatewayAttachment
    VpcId: '{"Ref":"Vpc"}'
  InternetGateway:
    Type: AWS::EC2::InternetGateway
  Ipv4RoutePrivate1:
    DestinationCidrBlock: 0.0.0.0/0
    RouteTableId: '{"Ref":"RouteTablePrivate1"}'
    Type: AWS::EC2::Route
  Ipv4RoutePrivate2:
    DestinationCidrBlock: 0.0.0.0/0
    RouteTableId: '{"Ref":"RouteTablePrivate2"}'
    Type: AWS::EC2::Route
  Ipv4RoutePrivate3:
    DestinationCidrBlock: 0.0.0.0/0
    RouteTableId: '{"Ref":"RouteTablePrivate3"}'
    Type: AWS::EC2::Route
  Ipv4RoutePublic1:
    DestinationCidrBlock: 0.0.0.0/0
    RouteTableId: '{"Ref":"RouteTablePublic1"}'
    Type: AWS::EC2::Route
  Ipv4RoutePublic2:
    DestinationCidrBlock: 0.0.0.0/0
    RouteTableId: '{"Ref":"RouteTablePublic2"}'
    Type: AWS::EC2::Route
  Ipv4RoutePublic3:
    DestinationCidrBlock: 0.0.0.0/0
    RouteTableId: '{"Ref":"RouteTablePublic3"}'
    Type: AWS::EC2::Route
  NatAddress1:
    Type: AWS::EC2::EIP
  NatAddress2:
    Type: AWS::EC2::EIP
  NatAddress3:
    Type: AWS::EC2::EIP
  NatGateway1:
    AllocationId: '{"Fn::GetAtt":["NatAddress1","AllocationId"]}'
    SubnetId: '{"Ref":"SubnetPublic1"}'
    Type: AWS::EC2::NatGateway
  NatGateway2:
    AllocationId: '{"Fn::GetAtt":["NatAddress2","AllocationId"]}'
    SubnetId: '{"Ref":"SubnetPublic2"}'
    Type: AWS::EC2::NatGateway
  NatGateway3:
    AllocationId: '{"Fn::GetAtt":["NatAddress3","AllocationId"]}'
    SubnetId: '{"Ref":"SubnetPublic3"}'
    Type: AWS::EC2::NatGateway
  RouteTablePrivate1:
    Type: AWS::EC2::RouteTable
    VpcId: '{"Ref":"Vpc"}'
  RouteTablePrivate2:
    Type: AWS::EC2::RouteTable
    VpcId: '{"Ref":"Vpc"}'
  RouteTablePrivate3:
    Type: AWS::EC2::RouteTable
    VpcId: '{"Ref":"Vpc"}'
  RouteTablePublic1:
    Type: AWS::EC2::RouteTable
    VpcId: '{"Ref":"Vpc"}'
  RouteTablePublic2:
    Type: AWS::EC2::RouteTable
    VpcId: '{"Ref":"Vpc"}'
  RouteTablePublic3:
    Type: AWS::EC2::RouteTable
    VpcId: '{"Ref":"Vpc"}'
  SubnetPrivate1:
    AvailabilityZone: '{"Fn::If":["PlacedByZoneId",{"Ref":"AWS::NoValue"},{"Fn::Select":[0,{"Fn::GetAZs":""}]}]}'
    AvailabilityZoneId: '{"Fn::If":["PlacedByZoneId",{"Fn::If":["Incacentral1","cac1-az1",{"Fn::If":["Inuswest1","usw1-az1","use1-az1"]}]},{"Ref":"AWS::NoValue"}]}'
    CidrBlock: 10.0.0.0/19
    Type: AWS::EC2::Subnet
    VpcId: '{"Ref":"Vpc"}'
  SubnetPrivate2:
    AvailabilityZone: '{"Fn::If":["PlacedByZoneId",{"Ref":"AWS::NoValue"},{"Fn::Select":[1,{"Fn::GetAZs":""}]}]}'
    AvailabilityZoneId: '{"Fn::If":["PlacedByZoneId",{"Fn::If":["Incacentral1","cac1-az2",{"Fn::If":["Inuswest1","usw1-az3","use1-az2"]}]},{"Ref":"AWS::NoValue"}]}'
    CidrBlock: 10.0.32.0/19
    Type: AWS::EC2::Subnet
    VpcId: '{"Ref":"Vpc"}'
  SubnetPrivate3:
    AvailabilityZone: '{"Fn::If":["PlacedByZoneId",{"Ref":"AWS::NoValue"},{"Fn::Select":[2,{"Fn::GetAZs":""}]}]}'
    AvailabilityZoneId: '{"Fn::If":["PlacedByZoneId",{"Fn::If":["Incacentral1","cac1-az4",{"Fn::If":["Inuswest1","usw1-az1","use1-az4"]}]},{"Ref":"AWS::NoValue"}]}'
    CidrBlock: 10.0.64.0/19
    Type: AWS::EC2::Subnet
    VpcId: '{"Ref":"Vpc"}'
  SubnetPublic1:
    AvailabilityZone: '{"Fn::If":["PlacedByZoneId",{"Ref":"AWS::NoValue"},{"Fn::Select":[0,{"Fn::GetAZs":""}]}]}'
    AvailabilityZoneId: '{"Fn::If":["PlacedByZoneId",{"Fn::If":["Incacentral1","cac1-az1",{"Fn::If":["Inuswest1","usw1-az1","use1-az1"]}]},{"Ref":"AWS::NoValue"}]}'
    CidrBlock: 10.0.192.0/21
    Type: AWS::EC2::Subnet
    VpcId: '{"Ref":"Vpc"}'
  SubnetPublic2:
    AvailabilityZone: '{"Fn::If":["PlacedByZoneId",{"Ref":"AWS::NoValue"},{"Fn::Select":[1,{"Fn::GetAZs":""}]}]}'
    AvailabilityZoneId: '{"Fn::If":["PlacedByZoneId",{"Fn::If":["Incacentral1","cac1-az2",{"Fn::If":["Inuswest1","usw1-az3","use1-az2"]}]},{"Ref":"AWS::NoValue"}]}'
    CidrBlock: 10.0.200.0/21
    Type: AWS::EC2::Subnet
    VpcId: '{"Ref":"Vpc"}'
  SubnetPublic3:
    AvailabilityZone: '{"Fn::If":["PlacedByZoneId",{"Ref":"AWS::NoValue"},{"Fn::Select":[2,{"Fn::GetAZs":""}]}]}'
    AvailabilityZoneId: '{"Fn::If":["PlacedByZoneId",{"Fn::If":["Incacentral1","cac1-az4",{"Fn::If":["Inuswest1","usw1-az1","use1-az4"]}]},{"Ref":"AWS::NoValue"}]}'
    CidrBlock: 10.0.208.0/21
    Type: AWS::EC2::Subnet
    VpcId: '{"Ref":"Vpc"}'
  Vpc:
    CidrBlock: 10.0.0.0/16
    Type: AWS::EC2::VPC
  condition Incacentral1:
    Value: '{"Fn::Equals":[{"Ref":"AWS::Region"},"ca-central-1"]}'
  condition Inuswest1:
    Value: '{"Fn::Equals":[{"Ref":"AWS::Region"},"us-west-1"]}'
  condition PlacedByZoneId:
    Value: '{"Fn::Or":[{"Fn::Equals":[{"Ref":"AWS::Region"},"us-east-1"]},{"Fn::Equals":[{"Ref":"AWS::Region"},"us-west-1"]},{"Fn::Equals":[{"Ref":"AWS::Region"},"ca-central-1"]}]}'
  export Cluster-Network:Private1RouteTableId:
    Value: '{"Ref":"RouteTablePrivate1"}'
  export Cluster-Network:Private1SubnetId:
    Value: '{"Ref":"SubnetPrivate1"}'
  export Cluster-Network:Private2RouteTableId:
    Value: '{"Ref":"RouteTablePrivate2"}'
  export Cluster-Network:Private2SubnetId:
    Value: '{"Ref":"SubnetPrivate2"}'
  export Cluster-Network:Private3RouteTableId:
    Value: '{"Ref":"RouteTablePrivate3"}'
  export Cluster-Network:Private3SubnetId:
    Value: '{"Ref":"SubnetPrivate3"}'
  export Cluster-Network:Public1RouteTableId:
    Value: '{"Ref":"RouteTablePublic1"}'
  export Cluster-Network:Public1SubnetId:
    Value: '{"Ref":"SubnetPublic1"}'
  export Cluster-Network:Public2RouteTableId:
    Value: '{"Ref":"RouteTablePublic2"}'
  export Cluster-Network:Public2SubnetId:
    Value: '{"Ref":"SubnetPublic2"}'
  export Cluster-Network:Public3RouteTableId:
    Value: '{"Ref":"RouteTablePublic3"}'
  export Cluster-Network:Public3SubnetId:
    Value: '{"Ref":"SubnetPublic3"}'
  export Cluster-Network:VpcId:
    Value: '{"Ref":"Vpc"}'
  export Cluster-Network:Zone1:
    Value: '{"Fn::GetAtt":["SubnetPrivate1","AvailabilityZone"]}'
  export Cluster-Network:Zone2:
    Value: '{"Fn::GetAtt":["SubnetPrivate2","AvailabilityZone"]}'
  export Cluster-Network:Zone3:
    Value: '{"Fn::GetAtt":["SubnetPrivate3","AvailabilityZone"]}'
  output Private1RouteTableId:
    Value: '{"Ref":"RouteTablePrivate1"}'
  output Private1SubnetId:
    Value: '{"Ref":"SubnetPrivate1"}'
  output Private2RouteTableId:
    Value: '{"Ref":"RouteTablePrivate2"}'
  output Private2SubnetId:
    Value: '{"Ref":"SubnetPrivate2"}'
  output Private3RouteTableId:
    Value: '{"Ref":"RouteTablePrivate3"}'
  output Private3SubnetId:
    Value: '{"Ref":"SubnetPrivate3"}'
  output Public1RouteTableId:
    Value: '{"Ref":"RouteTablePublic1"}'
  output Public1SubnetId:
    Value: '{"Ref":"SubnetPublic1"}'
  output Public2RouteTableId:
    Value: '{"Ref":"RouteTablePublic2"}'
  output Public2SubnetId:
    Value: '{"Ref":"SubnetPublic2"}'
  output Public3RouteTableId:
    Value: '{"Ref":"RouteTablePublic3"}'
  output Public3SubnetId:
    Value: '{"Ref":"SubnetPublic3"}'
  output VpcId:
    Value: '{"Ref":"Vpc"}'
  output Zone1:
    Value: '{"Fn::GetAtt":["SubnetPrivate1","AvailabilityZone"]}'
  output Zone2:
    Value: '{"Fn::GetAtt":["SubnetPrivate2","AvailabilityZone"]}'
  output Zone3:
    Value: '{"Fn::GetAtt":["SubnetPrivate3","AvailabilityZone"]}'
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "1"
  tag kube-stacks:role:
    Value: network
Cluster-NodeGroup-general:
  AccessEntry:
    ClusterName: Cluster
    PrincipalArn: '{"Fn::GetAtt":["Role1ABCC5F0","Arn"]}'
    Type: EC2_LINUX
  Group:
    AmiType: AL2023_x86_64_STANDARD
    CapacityType: ON_DEMAND
    ClusterName: Cluster
    InstanceTypes: '["m6i.large"]'
    LaunchTemplate: '{"Id":{"Ref":"LaunchTemplate"},"Version":{"Fn::GetAtt":["LaunchTemplate","LatestVersionNumber"]}}'
    NodeRole: '{"Fn::GetAtt":["Role1ABCC5F0","Arn"]}'
    Subnets: '[{"Fn::ImportValue":"Cluster-Network:Private1SubnetId"},{"Fn::ImportValue":"Cluster-Network:Private2SubnetId"},{"Fn::ImportValue":"Cluster-Network:Private3SubnetId"}]'
    Type: AWS::EKS::Nodegroup
  LaunchTemplate:
    LaunchTemplateData: '{"BlockDeviceMappings":[{"DeviceName":"/dev/xvda","Ebs":{"DeleteOnTermination":t... (06d5e7bbb52250e3)'
    Type: AWS::EC2::LaunchTemplate
  LaunchVersion:
    ServiceToken: '{"Fn::ImportValue":"Cluster-Support:ServiceToken"}'
    Type: Custom::LaunchVersion
  Lookup:
    Parameter: /aws/service/eks/optimized-ami/1.35/amazon-linux-2023/x86_64/standard/recommended/release_version
    ServiceToken: '{"Fn::ImportValue":"Cluster-Support:ServiceToken"}'
    Type: Custom::NodeGroupLookup
  Role1ABCC5F0:
    Type: AWS::IAM::Role
  output GroupType:
    Value: managed
  output HeldRelease:
    Value: '{"Fn::GetAtt":["Lookup","HeldRelease"]}'
  output PhysicalName:
    Value: '{"Fn::GetAtt":["Group","NodegroupName"]}'
  output Release:
    Value: '{"Fn::GetAtt":["Lookup","Release"]}'
  output Version:
    Value: '{"Fn::GetAtt":["Lookup","Version"]}'
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
  parameter Ssm993b10bce030:
    Default: /kube-stacks/Cluster/retry
  parameter Ssmc228c8c76ff9:
    Default: /aws/service/eks/optimized-ami/1.35/amazon-linux-2023/x86_64/standard/recommended/release_version
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "1"
  tag kube-stacks:node-group:
    Value: general
  tag kube-stacks:role:
    Value: node-group
Cluster-NodeSupport:
  Addonekspodidentityagent20C595F2:
    AddonName: eks-pod-identity-agent
    ClusterName: Cluster
    Type: AWS::EKS::Addon
  AddonekspodidentityagentVersionAACC42E9:
    ServiceToken: '{"Fn::ImportValue":"Cluster-Support:ServiceToken"}'
    Type: Custom::AddonVersion
  AddonkubeproxyDBCF5F0E:
    AddonName: kube-proxy
    ClusterName: Cluster
    Type: AWS::EKS::Addon
  AddonkubeproxyVersion9EB1A70B:
    ServiceToken: '{"Fn::ImportValue":"Cluster-Support:ServiceToken"}'
    Type: Custom::AddonVersion
  Addonvpccni7F76205B:
    AddonName: vpc-cni
    ClusterName: Cluster
    Type: AWS::EKS::Addon
  AddonvpccniVersionF969432E:
    ServiceToken: '{"Fn::ImportValue":"Cluster-Support:ServiceToken"}'
    Type: Custom::AddonVersion
  OidcProvider:
    Type: AWS::IAM::OIDCProvider
    Url: '{"Fn::ImportValue":"Cluster-ControlPlane:OidcIssuerUrl"}'
  output AddonEksPodIdentityAgent:
    Value: '{"Fn::GetAtt":["AddonekspodidentityagentVersionAACC42E9","Version"]}'
  output AddonKubeProxy:
    Value: '{"Fn::GetAtt":["AddonkubeproxyVersion9EB1A70B","Version"]}'
  output AddonVpcCni:
    Value: '{"Fn::GetAtt":["AddonvpccniVersionF969432E","Version"]}'
  output Version:
    Value: "1.35"
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "1"
  tag kube-stacks:role:
    Value: node-support
Cluster-Support:
  Function:
    Type: AWS::Lambda::Function
  Logs:
    Type: AWS::Logs::LogGroup
  Retry:
    Name: /kube-stacks/Cluster/retry
    Type: AWS::SSM::Parameter
  Role1ABCC5F0:
    Type: AWS::IAM::Role
  export Cluster-Support:RetryParameter:
    Value: '{"Ref":"Retry"}'
  export Cluster-Support:ServiceToken:
    Value: '{"Fn::GetAtt":["Function","Arn"]}'
  output RetryParameter:
    Value: '{"Ref":"Retry"}'
  output ServiceToken:
    Value: '{"Fn::GetAtt":["Function","Arn"]}'
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "1"
  tag kube-stacks:role:
    Value: support
Cluster-Workload-cluster-autoscaler:
  ChartApply241EEB0A:
    ServiceToken: '{"Fn::ImportValue":"Cluster-WorkloadSupport:ServiceToken"}'
    Type: Custom::HelmChart
  ChartClaimF2922109:
    ServiceToken: '{"Fn::ImportValue":"Cluster-WorkloadSupport:ServiceToken"}'
    Type: Custom::HelmChartClaim
  ControllerPolicy41B5189B:
    Description: ""
    Path: /
    Type: AWS::IAM::ManagedPolicy
  ControllerRoleB0761B18:
    Type: AWS::IAM::Role
  Placeholder:
    Type: AWS::CloudFormation::WaitConditionHandle
  output Controller:
    Value: cluster-autoscaler
  output ControllerVersion:
    Value: 1.35.2
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "3"
  tag kube-stacks:role:
    Value: workload
  tag kube-stacks:workload:
    Value: cluster-autoscaler
Cluster-Workload-load-balancer-controller:
  ChartApply241EEB0A:
    ServiceToken: '{"Fn::ImportValue":"Cluster-WorkloadSupport:ServiceToken"}'
    Type: Custom::HelmChart
  ChartClaimF2922109:
    ServiceToken: '{"Fn::ImportValue":"Cluster-WorkloadSupport:ServiceToken"}'
    Type: Custom::HelmChartClaim
  ControllerAssociation17D25735:
    ClusterName: Cluster
    Namespace: kube-system
    ServiceAccount: aws-load-balancer-controller
    Type: AWS::EKS::PodIdentityAssociation
  ControllerPolicy41B5189B:
    Description: ""
    Path: /
    Type: AWS::IAM::ManagedPolicy
  ControllerRoleB0761B18:
    Type: AWS::IAM::Role
  Guard:
    ServiceToken: '{"Fn::ImportValue":"Cluster-WorkloadSupport:ServiceToken"}'
    Type: Custom::ControllerGuard
  Placeholder:
    Type: AWS::CloudFormation::WaitConditionHandle
  output Controller:
    Value: load-balancer-controller
  output ControllerVersion:
    Value: 3.5.0
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "3"
  tag kube-stacks:role:
    Value: workload
  tag kube-stacks:workload:
    Value: load-balancer-controller
Cluster-Workload-neuron-device-plugin:
  ChartApply241EEB0A:
    ServiceToken: '{"Fn::ImportValue":"Cluster-WorkloadSupport:ServiceToken"}'
    Type: Custom::HelmChart
  ChartClaimF2922109:
    ServiceToken: '{"Fn::ImportValue":"Cluster-WorkloadSupport:ServiceToken"}'
    Type: Custom::HelmChartClaim
  Placeholder:
    Type: AWS::CloudFormation::WaitConditionHandle
  output Controller:
    Value: neuron-device-plugin
  output ControllerVersion:
    Value: 1.10.0
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "3"
  tag kube-stacks:role:
    Value: workload
  tag kube-stacks:workload:
    Value: neuron-device-plugin
Cluster-Workload-nvidia-device-plugin:
  ChartApply241EEB0A:
    ServiceToken: '{"Fn::ImportValue":"Cluster-WorkloadSupport:ServiceToken"}'
    Type: Custom::HelmChart
  ChartClaimF2922109:
    ServiceToken: '{"Fn::ImportValue":"Cluster-WorkloadSupport:ServiceToken"}'
    Type: Custom::HelmChartClaim
  Placeholder:
    Type: AWS::CloudFormation::WaitConditionHandle
  output Controller:
    Value: nvidia-device-plugin
  output ControllerVersion:
    Value: 0.20.0
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "3"
  tag kube-stacks:role:
    Value: workload
  tag kube-stacks:workload:
    Value: nvidia-device-plugin
Cluster-WorkloadSupport:
  Access:
    ClusterName: Cluster
    PrincipalArn: '{"Fn::GetAtt":["Role1ABCC5F0","Arn"]}'
  AccessCheck:
    ServiceToken: '{"Fn::GetAtt":["Function","Arn"]}'
    Type: Custom::KubernetesAccessCheck
  ChartPolicyB93ECF0A:
    Type: AWS::IAM::Policy
  Function:
    Type: AWS::Lambda::Function
  Logs:
    Type: AWS::Logs::LogGroup
  Policy23B91518:
    Type: AWS::IAM::Policy
  Role1ABCC5F0:
    Type: AWS::IAM::Role
  export Cluster-WorkloadSupport:RoleName:
    Value: '{"Ref":"Role1ABCC5F0"}'
  export Cluster-WorkloadSupport:ServiceToken:
    Value: '{"Fn::GetAtt":["Function","Arn"]}'
  output RoleArn:
    Value: '{"Fn::GetAtt":["Role1ABCC5F0","Arn"]}'
  output RoleName:
    Value: '{"Ref":"Role1ABCC5F0"}'
  output ServiceToken:
    Value: '{"Fn::GetAtt":["Function","Arn"]}'
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "3"
  tag kube-stacks:role:
    Value: workload-support
