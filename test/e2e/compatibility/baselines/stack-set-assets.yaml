# Written by `npm run baseline`.
Fleet:
  Files8E6940B8:
    PermissionModel: SELF_MANAGED
    StackSetName: Fleet-Files
    Type: AWS::CloudFormation::StackSet
  FilesAdministrationRole6A9D8020:
    RoleName: Fleet-Files-Administration
    Type: AWS::IAM::Role
  StackSet Fleet-Files:
    executionRoleName: Fleet-Files-Execution
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
Fleet-Files-Assets in eu-west-1:
  Bucket:
    BucketName: '{"Fn::Join":["",["kube-stacks-assets-6a65c41e-",{"Ref":"AWS::AccountId"},"-",{"Ref":"AWS::Region"}]]}'
    Type: AWS::S3::Bucket
  BucketPolicy:
    Bucket: '{"Ref":"Bucket"}'
    Type: AWS::S3::BucketPolicy
  Copier:
    Type: AWS::Lambda::Function
  CopierRole:
    Type: AWS::IAM::Role
  Objects:
    ServiceToken: '{"Fn::GetAtt":["Copier","Arn"]}'
    Type: Custom::StackSetAssets
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
Fleet-Files-Assets in us-east-1:
  Bucket:
    BucketName: '{"Fn::Join":["",["kube-stacks-assets-6a65c41e-",{"Ref":"AWS::AccountId"},"-",{"Ref":"AWS::Region"}]]}'
    Type: AWS::S3::Bucket
  BucketPolicy:
    Bucket: '{"Ref":"Bucket"}'
    Type: AWS::S3::BucketPolicy
  Copier:
    Type: AWS::Lambda::Function
  CopierRole:
    Type: AWS::IAM::Role
  Objects:
    ServiceToken: '{"Fn::GetAtt":["Copier","Arn"]}'
    Type: Custom::StackSetAssets
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
Fleet/Files/Template:
  Audit3D8ADE0A:
    Type: AWS::IAM::Role
