# Written by `npm run baseline`.
Direct-Support:
  AdministrationRole:
    RoleName: FleetAdministration
    Type: AWS::IAM::Role
  StackSet Direct:
    executionRoleName: Direct-Execution
  output StackSetValue775709a4:
    Value: '{"Fn::GetAtt":["AdministrationRole","Arn"]}'
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
Direct/Template:
  Audit3D8ADE0A:
    Type: AWS::IAM::Role
Fleet:
  Baseline013357C7:
    PermissionModel: SELF_MANAGED
    StackSetName: Fleet-Baseline
    Type: AWS::CloudFormation::StackSet
  BaselineAdministrationRoleB00A6476:
    RoleName: Fleet-Baseline-Administration
    Type: AWS::IAM::Role
  StackSet Fleet-Baseline:
    executionRoleName: Fleet-Baseline-Execution
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
Fleet/Baseline/Template:
  Audit3D8ADE0A:
    Type: AWS::IAM::Role
Target:
  ExecutionB02F1F83:
    RoleName: Fleet-Baseline-Execution
    Type: AWS::IAM::Role
  parameter BootstrapVersion:
    Default: /cdk-bootstrap/hnb659fds/version
