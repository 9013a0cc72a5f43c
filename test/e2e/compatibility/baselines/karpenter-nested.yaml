# Written by `npm run baseline`.
Cluster-Root:
  Addons:
    DeletionPolicy: Delete
    Type: AWS::CloudFormation::Stack
    UpdateReplacePolicy: Delete
  Addons parameter referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken:
    Value: '{"Fn::GetAtt":["Support","Outputs.ServiceToken"]}'
  ControlPlane:
    DeletionPolicy: Delete
    Type: AWS::CloudFormation::Stack
    UpdateReplacePolicy: Delete
  ControlPlane parameter DataPlaneVersion:
    Value: "1.35"
  ControlPlane parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate1SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private1SubnetId"]}'
  ControlPlane parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate2SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private2SubnetId"]}'
  ControlPlane parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate3SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private3SubnetId"]}'
  ControlPlane parameter referencetoClusterRootRollbackPermit6FEFA6A9Ref:
    Value: '{"Ref":"RollbackPermit"}'
  ControlPlane parameter referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken:
    Value: '{"Fn::GetAtt":["Support","Outputs.ServiceToken"]}'
  Network:
    DeletionPolicy: Delete
    Type: AWS::CloudFormation::Stack
    UpdateReplacePolicy: Delete
  NodeGroupgeneral4444a3a7:
    DeletionPolicy: Delete
    Type: AWS::CloudFormation::Stack
    UpdateReplacePolicy: Delete
  NodeGroupgeneral4444a3a7 parameter Retry:
    Value: '{"Fn::Join":["",["{{resolve:ssm:",{"Fn::GetAtt":["Support","Outputs.RetryParameter"]},"}}"]]}'
  NodeGroupgeneral4444a3a7 parameter referencetoClusterRootControlPlaneNestedStackControlPlaneNestedStackResourceB29C01C9OutputsSecurityGroupId:
    Value: '{"Fn::GetAtt":["ControlPlane","Outputs.SecurityGroupId"]}'
  NodeGroupgeneral4444a3a7 parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate1SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private1SubnetId"]}'
  NodeGroupgeneral4444a3a7 parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate2SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private2SubnetId"]}'
  NodeGroupgeneral4444a3a7 parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate3SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private3SubnetId"]}'
  NodeGroupgeneral4444a3a7 parameter referencetoClusterRootSsmc228c8c76ff9E743A062Ref:
    Value: '{"Ref":"Ssmc228c8c76ff9"}'
  NodeGroupgeneral4444a3a7 parameter referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken:
    Value: '{"Fn::GetAtt":["Support","Outputs.ServiceToken"]}'
  NodePoolgeneral98fb2086:
    DeletionPolicy: Delete
    Type: AWS::CloudFormation::Stack
    UpdateReplacePolicy: Delete
  NodePoolgeneral98fb2086 parameter referencetoClusterRootControlPlaneNestedStackControlPlaneNestedStackResourceB29C01C9OutputsSecurityGroupId:
    Value: '{"Fn::GetAtt":["ControlPlane","Outputs.SecurityGroupId"]}'
  NodePoolgeneral98fb2086 parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate1SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private1SubnetId"]}'
  NodePoolgeneral98fb2086 parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate2SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private2SubnetId"]}'
  NodePoolgeneral98fb2086 parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate3SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private3SubnetId"]}'
  NodePoolgeneral98fb2086 parameter referencetoClusterRootSsmea494cf4f980DC57556ERef:
    Value: '{"Ref":"Ssmea494cf4f980"}'
  NodePoolgeneral98fb2086 parameter referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken:
    Value: '{"Fn::GetAtt":["Support","Outputs.ServiceToken"]}'
  NodePoolgeneral98fb2086 parameter referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken:
    Value: '{"Fn::GetAtt":["WorkloadSupport","Outputs.ServiceToken"]}'
  NodePoolgeneral98fb2086 parameter referencetoClusterRootWorkloadkarpenterNestedStackWorkloadkarpenterNestedStackResource79D7B55FOutputsInstanceProfile:
    Value: '{"Fn::GetAtt":["Workloadkarpenter217f2ccc","Outputs.InstanceProfile"]}'
  NodePoolpinned86cf1611:
    DeletionPolicy: Delete
    Type: AWS::CloudFormation::Stack
    UpdateReplacePolicy: Delete
  NodePoolpinned86cf1611 parameter referencetoClusterRootControlPlaneNestedStackControlPlaneNestedStackResourceB29C01C9OutputsSecurityGroupId:
    Value: '{"Fn::GetAtt":["ControlPlane","Outputs.SecurityGroupId"]}'
  NodePoolpinned86cf1611 parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate1SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private1SubnetId"]}'
  NodePoolpinned86cf1611 parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate2SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private2SubnetId"]}'
  NodePoolpinned86cf1611 parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate3SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private3SubnetId"]}'
  NodePoolpinned86cf1611 parameter referencetoClusterRootSsm016548ad69a121B7D48FRef:
    Value: '{"Ref":"Ssm016548ad69a1"}'
  NodePoolpinned86cf1611 parameter referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken:
    Value: '{"Fn::GetAtt":["Support","Outputs.ServiceToken"]}'
  NodePoolpinned86cf1611 parameter referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken:
    Value: '{"Fn::GetAtt":["WorkloadSupport","Outputs.ServiceToken"]}'
  NodePoolpinned86cf1611 parameter referencetoClusterRootWorkloadkarpenterNestedStackWorkloadkarpenterNestedStackResource79D7B55FOutputsInstanceProfile:
    Value: '{"Fn::GetAtt":["Workloadkarpenter217f2ccc","Outputs.InstanceProfile"]}'
  NodePoolrocket6f1fe75c:
    DeletionPolicy: Delete
    Type: AWS::CloudFormation::Stack
    UpdateReplacePolicy: Delete
  NodePoolrocket6f1fe75c parameter referencetoClusterRootControlPlaneNestedStackControlPlaneNestedStackResourceB29C01C9OutputsSecurityGroupId:
    Value: '{"Fn::GetAtt":["ControlPlane","Outputs.SecurityGroupId"]}'
  NodePoolrocket6f1fe75c parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate1SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private1SubnetId"]}'
  NodePoolrocket6f1fe75c parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate2SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private2SubnetId"]}'
  NodePoolrocket6f1fe75c parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate3SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private3SubnetId"]}'
  NodePoolrocket6f1fe75c parameter referencetoClusterRootSsm8ef2657358c7C8E3EB8BRef:
    Value: '{"Ref":"Ssm8ef2657358c7"}'
  NodePoolrocket6f1fe75c parameter referencetoClusterRootSsm9e54cf192abeC9FC681CRef:
    Value: '{"Ref":"Ssm9e54cf192abe"}'
  NodePoolrocket6f1fe75c parameter referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken:
    Value: '{"Fn::GetAtt":["Support","Outputs.ServiceToken"]}'
  NodePoolrocket6f1fe75c parameter referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken:
    Value: '{"Fn::GetAtt":["WorkloadSupport","Outputs.ServiceToken"]}'
  NodePoolrocket6f1fe75c parameter referencetoClusterRootWorkloadkarpenterNestedStackWorkloadkarpenterNestedStackResource79D7B55FOutputsInstanceProfile:
    Value: '{"Fn::GetAtt":["Workloadkarpenter217f2ccc","Outputs.InstanceProfile"]}'
  NodePoolwindows40814dbf:
    DeletionPolicy: Delete
    Type: AWS::CloudFormation::Stack
    UpdateReplacePolicy: Delete
  NodePoolwindows40814dbf parameter referencetoClusterRootControlPlaneNestedStackControlPlaneNestedStackResourceB29C01C9OutputsSecurityGroupId:
    Value: '{"Fn::GetAtt":["ControlPlane","Outputs.SecurityGroupId"]}'
  NodePoolwindows40814dbf parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate1SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private1SubnetId"]}'
  NodePoolwindows40814dbf parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate2SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private2SubnetId"]}'
  NodePoolwindows40814dbf parameter referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1B0FOutputsPrivate3SubnetId:
    Value: '{"Fn::GetAtt":["Network","Outputs.Private3SubnetId"]}'
  NodePoolwindows40814dbf parameter referencetoClusterRootSsm29aa0b4c40169FB97DD2Ref:
    Value: '{"Ref":"Ssm29aa0b4c4016"}'
  NodePoolwindows40814dbf parameter referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken:
    Value: '{"Fn::GetAtt":["Support","Outputs.ServiceToken"]}'
  NodePoolwindows40814dbf parameter referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken:
    Value: '{"Fn::GetAtt":["WorkloadSupport","Outputs.ServiceToken"]}'
  NodePoolwindows40814dbf parameter referencetoClusterRootWorkloadkarpenterNestedStackWorkloadkarpenterNestedStackResource79D7B55FOutputsControllerRoleName:
    Value: '{"Fn::GetAtt":["Workloadkarpenter217f2ccc","Outputs.ControllerRoleName"]}'
  NodeSupport:
    DeletionPolicy: Delete
    Type: AWS::CloudFormation::Stack
    UpdateReplacePolicy: Delete
  NodeSupport parameter referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken:
    Value: '{"Fn::GetAtt":["Support","Outputs.ServiceToken"]}'
  Support:
    DeletionPolicy: Delete
    Type: AWS::CloudFormation::Stack
    UpdateReplacePolicy: Delete
  WorkloadSupport:
    DeletionPolicy: Delete
    Type: AWS::CloudFormation::Stack
    UpdateReplacePolicy: Delete
  Workloadkarpenter217f2ccc:
    DeletionPolicy: Delete
    Type: AWS::CloudFormation::Stack
    UpdateReplacePolicy: Delete
  Workloadkarpenter217f2ccc parameter referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsRoleName:
    Value: '{"Fn::GetAtt":["WorkloadSupport","Outputs.RoleName"]}'
  Workloadkarpenter217f2ccc parameter referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken:
    Value: '{"Fn::GetAtt":["WorkloadSupport","Outputs.ServiceToken"]}'
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
  parameter RollbackPermit:
    Default: none
  parameter Ssm016548ad69a1:
    Default: /aws/service/eks/optimized-ami/1.35/amazon-linux-2023/x86_64/standard/amazon-eks-node-al2023-x86_64-standard-1.35-v20260101/image_id
  parameter Ssm29aa0b4c4016:
    Default: /aws/service/ami-windows-latest/Windows_Server-2022-English-Core-EKS_Optimized-1.35/image_id
  parameter Ssm8ef2657358c7:
    Default: /aws/service/bottlerocket/aws-k8s-1.35/arm64/latest/image_id
  parameter Ssm9e54cf192abe:
    Default: /aws/service/bottlerocket/aws-k8s-1.35/x86_64/latest/image_id
  parameter Ssmc228c8c76ff9:
    Default: /aws/service/eks/optimized-ami/1.35/amazon-linux-2023/x86_64/standard/recommended/release_version
  parameter Ssmea494cf4f980:
    Default: /aws/service/eks/optimized-ami/1.35/amazon-linux-2023/x86_64/standard/recommended/image_id
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "1"
  tag kube-stacks:role:
    Value: root
Cluster-Root/Addons:
  AddoncorednsC22F02A6:
    AddonName: coredns
    ClusterName: Cluster
    Type: AWS::EKS::Addon
  AddoncorednsVersionE1170B33:
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::AddonVersion
  output AddonCoredns:
    Value: '{"Fn::GetAtt":["AddoncorednsVersionE1170B33","Version"]}'
  output Version:
    Value: "1.35"
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "1"
  tag kube-stacks:role:
    Value: addons
Cluster-Root/ControlPlane:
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
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::VersionGuard
  Logs:
    DeletionPolicy: Retain
    LogGroupName: /aws/eks/Cluster/cluster
    Type: AWS::Logs::LogGroup
    UpdateReplacePolicy: Retain
  LogsName:
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::ClusterLogs
  Role1ABCC5F0:
    Type: AWS::IAM::Role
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
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "1"
  tag kube-stacks:role:
    Value: control-plane
Cluster-Root/Network:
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
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "1"
  tag kube-stacks:role:
    Value: network
Cluster-Root/NodeGroupgeneral4444a3a7:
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
    Subnets: '[{"Ref":"referencetoClusterRootNetworkNestedStackNetworkNestedStackResource743C1... (9c671a0201577480)'
    Type: AWS::EKS::Nodegroup
  LaunchTemplate:
    LaunchTemplateData: '{"BlockDeviceMappings":[{"DeviceName":"/dev/xvda","Ebs":{"DeleteOnTermination":t... (95e5a0fdbb451bd6)'
    Type: AWS::EC2::LaunchTemplate
  LaunchVersion:
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::LaunchVersion
  Lookup:
    Parameter: /aws/service/eks/optimized-ami/1.35/amazon-linux-2023/x86_64/standard/recommended/release_version
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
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
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "1"
  tag kube-stacks:node-group:
    Value: general
  tag kube-stacks:role:
    Value: node-group
Cluster-Root/NodePoolgeneral98fb2086:
  Amd64ImageB0BA6EF8:
    Parameter: /aws/service/eks/optimized-ami/1.35/amazon-linux-2023/x86_64/standard/recommended/image_id
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::NodeImage
  Guard:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::ControllerGuard
  ManifestApply33C2FE6D:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::KubernetesManifest
  ManifestClaimBB9073EB:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::KubernetesManifestClaim
  VersionCheck:
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::ClusterFacts
  output ImageAmd64:
    Value: '{"Fn::GetAtt":["Amd64ImageB0BA6EF8","ImageId"]}'
  output Version:
    Value: "1.35"
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "4"
  tag kube-stacks:node-pool:
    Value: general
  tag kube-stacks:role:
    Value: node-pool
Cluster-Root/NodePoolpinned86cf1611:
  Guard:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::ControllerGuard
  ManifestApply33C2FE6D:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::KubernetesManifest
  ManifestClaimBB9073EB:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::KubernetesManifestClaim
  VersionCheck:
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::ClusterFacts
  output ImageAmd64:
    Value: '{"Ref":"referencetoClusterRootSsm016548ad69a121B7D48FRef"}'
  output Version:
    Value: "1.35"
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "4"
  tag kube-stacks:node-pool:
    Value: pinned
  tag kube-stacks:role:
    Value: node-pool
Cluster-Root/NodePoolrocket6f1fe75c:
  Amd64ImageB0BA6EF8:
    Parameter: /aws/service/bottlerocket/aws-k8s-1.35/x86_64/latest/image_id
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::NodeImage
  Arm64ImageCF4AC571:
    Parameter: /aws/service/bottlerocket/aws-k8s-1.35/arm64/latest/image_id
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::NodeImage
  Guard:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::ControllerGuard
  ManifestApply33C2FE6D:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::KubernetesManifest
  ManifestClaimBB9073EB:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::KubernetesManifestClaim
  VersionCheck:
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::ClusterFacts
  output ImageAmd64:
    Value: '{"Fn::GetAtt":["Amd64ImageB0BA6EF8","ImageId"]}'
  output ImageArm64:
    Value: '{"Fn::GetAtt":["Arm64ImageCF4AC571","ImageId"]}'
  output Version:
    Value: "1.35"
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "4"
  tag kube-stacks:node-pool:
    Value: rocket
  tag kube-stacks:role:
    Value: node-pool
Cluster-Root/NodePoolwindows40814dbf:
  Amd64ImageB0BA6EF8:
    Parameter: /aws/service/ami-windows-latest/Windows_Server-2022-English-Core-EKS_Optimized-1.35/image_id
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::NodeImage
  Guard:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::ControllerGuard
  ManifestApply33C2FE6D:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::KubernetesManifest
  ManifestClaimBB9073EB:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::KubernetesManifestClaim
  NodesControllerPolicyC1339084:
    Type: AWS::IAM::Policy
  NodesProfile26786074:
    Type: AWS::IAM::InstanceProfile
  NodesWindowsAccessEntry111AB794:
    ClusterName: Cluster
    PrincipalArn: '{"Fn::GetAtt":["NodesWindowsRoleB641768A","Arn"]}'
    Type: EC2_WINDOWS
  NodesWindowsRoleB641768A:
    Type: AWS::IAM::Role
  VersionCheck:
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::ClusterFacts
  output ImageAmd64:
    Value: '{"Fn::GetAtt":["Amd64ImageB0BA6EF8","ImageId"]}'
  output Version:
    Value: "1.35"
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "4"
  tag kube-stacks:node-pool:
    Value: windows
  tag kube-stacks:role:
    Value: node-pool
Cluster-Root/NodeSupport:
  Addonekspodidentityagent20C595F2:
    AddonName: eks-pod-identity-agent
    ClusterName: Cluster
    Type: AWS::EKS::Addon
  AddonekspodidentityagentVersionAACC42E9:
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::AddonVersion
  AddonkubeproxyDBCF5F0E:
    AddonName: kube-proxy
    ClusterName: Cluster
    Type: AWS::EKS::Addon
  AddonkubeproxyVersion9EB1A70B:
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::AddonVersion
  Addonvpccni7F76205B:
    AddonName: vpc-cni
    ClusterName: Cluster
    Type: AWS::EKS::Addon
  AddonvpccniVersionF969432E:
    ServiceToken: '{"Ref":"referencetoClusterRootSupportNestedStackSupportNestedStackResource6768293EOutputsServiceToken"}'
    Type: Custom::AddonVersion
  output AddonEksPodIdentityAgent:
    Value: '{"Fn::GetAtt":["AddonekspodidentityagentVersionAACC42E9","Version"]}'
  output AddonKubeProxy:
    Value: '{"Fn::GetAtt":["AddonkubeproxyVersion9EB1A70B","Version"]}'
  output AddonVpcCni:
    Value: '{"Fn::GetAtt":["AddonvpccniVersionF969432E","Version"]}'
  output Version:
    Value: "1.35"
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "1"
  tag kube-stacks:role:
    Value: node-support
Cluster-Root/Support:
  Function:
    Type: AWS::Lambda::Function
  Logs:
    Type: AWS::Logs::LogGroup
  Retry:
    Name: /kube-stacks/Cluster/retry
    Type: AWS::SSM::Parameter
  Role1ABCC5F0:
    Type: AWS::IAM::Role
  output RetryParameter:
    Value: '{"Ref":"Retry"}'
  output ServiceToken:
    Value: '{"Fn::GetAtt":["Function","Arn"]}'
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "1"
  tag kube-stacks:role:
    Value: support
Cluster-Root/WorkloadSupport:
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
  output RoleArn:
    Value: '{"Fn::GetAtt":["Role1ABCC5F0","Arn"]}'
  output RoleName:
    Value: '{"Ref":"Role1ABCC5F0"}'
  output ServiceToken:
    Value: '{"Fn::GetAtt":["Function","Arn"]}'
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "3"
  tag kube-stacks:role:
    Value: workload-support
Cluster-Root/Workloadkarpenter217f2ccc:
  ChartApply241EEB0A:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::HelmChart
  ChartClaimF2922109:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::HelmChartClaim
  ControllerAssociation17D25735:
    ClusterName: Cluster
    Namespace: kube-system
    ServiceAccount: karpenter
    Type: AWS::EKS::PodIdentityAssociation
  ControllerPolicy41B5189B:
    Description: ""
    Path: /
    Type: AWS::IAM::ManagedPolicy
  ControllerRoleB0761B18:
    Type: AWS::IAM::Role
  CrdsApplyD7F4FAE3:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::HelmChart
  CrdsClaim12E7D2B6:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::HelmChartClaim
  Guard:
    ServiceToken: '{"Ref":"referencetoClusterRootWorkloadSupportNestedStackWorkloadSupportNestedStackResource495D835DOutputsServiceToken"}'
    Type: Custom::ControllerGuard
  GuardPolicy:
    Type: AWS::IAM::Policy
  InterruptionsHealthEvents3C5ED519:
    Type: AWS::Events::Rule
  InterruptionsInstanceEventsF8FFE21B:
    Type: AWS::Events::Rule
  InterruptionsQueue2287AD7F:
    Type: AWS::SQS::Queue
  InterruptionsQueuePolicy3CF7F008:
    Type: AWS::SQS::QueuePolicy
  NodesAccessEntry28BB6261:
    ClusterName: Cluster
    PrincipalArn: '{"Fn::GetAtt":["NodesRoleA22E0B2B","Arn"]}'
    Type: EC2_LINUX
  NodesProfile26786074:
    Type: AWS::IAM::InstanceProfile
  NodesRoleA22E0B2B:
    Type: AWS::IAM::Role
  Placeholder:
    Type: AWS::CloudFormation::WaitConditionHandle
  output Controller:
    Value: karpenter
  output ControllerRoleName:
    Value: '{"Ref":"ControllerRoleB0761B18"}'
  output ControllerVersion:
    Value: 1.14.1
  output InstanceProfile:
    Value: '{"Ref":"NodesProfile26786074"}'
  tag kube-stacks:cluster:
    Value: Cluster
  tag kube-stacks:format:
    Value: "3"
  tag kube-stacks:role:
    Value: workload
  tag kube-stacks:workload:
    Value: karpenter
