# Written by `npm run baseline`.
AWS::AutoScaling::AutoScalingGroup:
  - AutoScalingGroupName
  - InstanceId
  - LaunchConfigurationName
  - LaunchTemplate
  - MixedInstancesPolicy
  - VPCZoneIdentifier
AWS::CloudFormation::Stack: []
AWS::CloudFormation::StackSet:
  - PermissionModel
  - StackSetName
AWS::CloudFormation::WaitConditionHandle: []
AWS::CloudWatch::Alarm:
  - AlarmName
AWS::EC2::EIP:
  - Address
  - IpamPoolId
  - NetworkBorderGroup
  - TransferAddress
AWS::EC2::EgressOnlyInternetGateway:
  - VpcId
AWS::EC2::InternetGateway: []
AWS::EC2::KeyPair:
  - KeyFormat
  - KeyName
  - KeyType
  - PublicKeyMaterial
  - Tags
AWS::EC2::LaunchTemplate:
  - LaunchTemplateName
  - LaunchTemplateData
  - LaunchTemplateData/UserData
AWS::EC2::NatGateway:
  - AllocationId
  - AvailabilityMode
  - ConnectivityType
  - PrivateIpAddress
  - SubnetId
  - VpcId
AWS::EC2::NetworkInterface:
  - ConnectionTrackingSpecification
  - EnablePrimaryIpv6
  - InterfaceType
  - PrivateIpAddress
  - PrivateIpAddresses
  - SubnetId
AWS::EC2::Route:
  - DestinationCidrBlock
  - DestinationIpv6CidrBlock
  - DestinationPrefixListId
  - RouteTableId
AWS::EC2::RouteTable:
  - VpcId
AWS::EC2::SecurityGroup:
  - GroupDescription
  - GroupName
  - VpcId
AWS::EC2::SecurityGroupIngress:
  - CidrIp
  - CidrIpv6
  - FromPort
  - GroupId
  - GroupName
  - IpProtocol
  - SourcePrefixListId
  - SourceSecurityGroupId
  - SourceSecurityGroupName
  - SourceSecurityGroupOwnerId
  - ToPort
AWS::EC2::Subnet:
  - AvailabilityZone
  - AvailabilityZoneId
  - CidrBlock
  - Ipv4IpamPoolId
  - Ipv4NetmaskLength
  - Ipv6CidrBlock
  - Ipv6IpamPoolId
  - Ipv6Native
  - Ipv6NetmaskLength
  - OutpostArn
  - VpcId
AWS::EC2::SubnetRouteTableAssociation:
  - RouteTableId
  - SubnetId
AWS::EC2::VPC:
  - CidrBlock
  - InstanceTenancy
  - Ipv4IpamPoolId
  - Ipv4NetmaskLength
  - VpcEncryptionControl
AWS::EC2::VPCCidrBlock:
  - AmazonProvidedIpv6CidrBlock
  - CidrBlock
  - Ipv4IpamPoolId
  - Ipv4NetmaskLength
  - Ipv6CidrBlock
  - Ipv6CidrBlockNetworkBorderGroup
  - Ipv6IpamPoolId
  - Ipv6NetmaskLength
  - Ipv6Pool
  - VpcId
AWS::EC2::VPCEndpoint:
  - DnsOptions/PrivateDnsPreference
  - DnsOptions/PrivateDnsSpecifiedDomains
  - ResourceConfigurationArn
  - ServiceName
  - ServiceNetworkArn
  - ServiceRegion
  - VpcEndpointType
  - VpcId
AWS::EC2::VPCGatewayAttachment:
  - VpcId
AWS::EC2::Volume:
  - AvailabilityZone
  - AvailabilityZoneId
  - Encrypted
  - KmsKeyId
  - SnapshotId
AWS::EKS::AccessEntry:
  - ClusterName
  - PrincipalArn
  - Type
AWS::EKS::Addon:
  - AddonName
  - ClusterName
  - NamespaceConfig
AWS::EKS::Capability:
  - CapabilityName
  - ClusterName
  - Configuration/ArgoCd/AwsIdc
  - Configuration/ArgoCd/EndpointPrefix
  - Configuration/ArgoCd/Namespace
  - Type
AWS::EKS::Cluster:
  - AccessConfig/BootstrapClusterCreatorAdminPermissions
  - BootstrapSelfManagedAddons
  - EncryptionConfig
  - KubernetesNetworkConfig/IpFamily
  - KubernetesNetworkConfig/ServiceIpv4Cidr
  - Name
  - OutpostConfig
  - RoleArn
AWS::EKS::FargateProfile:
  - ClusterName
  - FargateProfileName
  - PodExecutionRoleArn
  - Selectors
  - Subnets
AWS::EKS::IdentityProviderConfig:
  - ClusterName
  - IdentityProviderConfigName
  - Oidc
  - Type
AWS::EKS::Nodegroup:
  - AmiType
  - CapacityType
  - ClusterName
  - DiskSize
  - InstanceTypes
  - NodeRole
  - NodegroupName
  - RemoteAccess
  - Subnets
  - LaunchTemplate
AWS::EKS::PodIdentityAssociation:
  - ClusterName
  - Namespace
  - ServiceAccount
AWS::ElasticLoadBalancingV2::Listener:
  - LoadBalancerArn
AWS::ElasticLoadBalancingV2::LoadBalancer:
  - Name
  - Scheme
  - Type
AWS::ElasticLoadBalancingV2::TargetGroup:
  - IpAddressType
  - Name
  - Port
  - Protocol
  - ProtocolVersion
  - QuicCidEncryptionEnabled
  - TargetType
  - VpcId
AWS::Events::Rule:
  - EventBusName
  - Name
AWS::IAM::InstanceProfile:
  - InstanceProfileName
  - Path
AWS::IAM::ManagedPolicy:
  - Description
  - ManagedPolicyName
  - Path
AWS::IAM::OIDCProvider:
  - Url
AWS::IAM::Policy: []
AWS::IAM::Role:
  - Path
  - RoleName
AWS::Lambda::Function:
  - AcceleratorConfig
  - DurableConfig
  - FunctionName
  - PackageType
  - TenancyConfig
AWS::Logs::LogGroup:
  - LogGroupName
AWS::S3::Bucket:
  - BucketName
  - BucketNamePrefix
  - BucketNamespace
AWS::S3::BucketPolicy:
  - Bucket
AWS::SQS::Queue:
  - FifoQueue
  - QueueName
AWS::SQS::QueuePolicy: []
AWS::SSM::Parameter:
  - Name
AWS::SecretsManager::Secret:
  - Name
  - GenerateSecretString
  - SecretString
Custom::AddonVersion:
  - ServiceToken
Custom::AutoScalingSize:
  - ServiceToken
Custom::ClusterFacts:
  - ServiceToken
Custom::ClusterKeys:
  - ServiceToken
Custom::ClusterLogs:
  - ServiceToken
Custom::ControllerGuard:
  - ServiceToken
Custom::EtcdGuard:
  - ServiceToken
Custom::EtcdHealthGuard:
  - ServiceToken
Custom::HelmChart:
  - ServiceToken
Custom::HelmChartClaim:
  - ServiceToken
Custom::KubernetesAccessCheck:
  - ServiceToken
Custom::KubernetesManifest:
  - ServiceToken
Custom::KubernetesManifestClaim:
  - ServiceToken
Custom::LaunchVersion:
  - ServiceToken
Custom::NodeGroupLookup:
  - ServiceToken
  - Parameter
  - Pin
Custom::NodeImage:
  - ServiceToken
  - Parameter
  - Revision
Custom::StackSetAssets:
  - ServiceToken
Custom::VersionGuard:
  - ServiceToken
