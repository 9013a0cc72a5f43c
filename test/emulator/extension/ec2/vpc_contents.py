"""Keeps what ministack drops of things made in a VPC: a balancer's VPC, an interface's tags, the vpc-id filter."""

from ministack.services import alb, ec2

_create_load_balancer = alb._ACTION_MAP["CreateLoadBalancer"]
_create_interface = ec2._ACTION_MAP["CreateNetworkInterface"]
_instance_matches = ec2._matches_filters


def _create_load_balancer_in_vpc(params):
    subnets = [ec2._subnets[key] for key in alb._parse_member_list(params, "Subnets") if key in ec2._subnets]
    return _create_load_balancer({**params, "VpcId": [subnets[0]["VpcId"]]} if subnets else params)


def _create_tagged_interface(params):
    before = set(ec2._network_interfaces.keys())
    response = _create_interface(params)
    for identifier in set(ec2._network_interfaces.keys()) - before:
        ec2._parse_tag_specs(params, "network-interface", identifier)
    return response


def _instance_matches_in_vpc(instance, filters):
    vpc_id = ec2._subnets.get(instance["SubnetId"], {}).get("VpcId")
    return _instance_matches(instance, filters) and vpc_id in filters.get("vpc-id", [vpc_id])


ec2._matches_filters = _instance_matches_in_vpc
alb._ACTION_MAP["CreateLoadBalancer"] = _create_load_balancer_in_vpc
ec2._ACTION_MAP["CreateNetworkInterface"] = _create_tagged_interface
