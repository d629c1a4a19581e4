data "aws_availability_zones" "all" {
  state = "available"
}

locals {
  available = data.aws_availability_zones.all.names
  zones     = slice(local.available, 0, min(var.most_zones, length(local.available)))
  subnets = {
    for number, pair in setproduct(keys(var.tiers), local.zones) :
    join("-", pair) => { tier = pair[0], zone = pair[1], number = number }
  }
}

resource "aws_vpc" "this" {
  cidr_block = var.cidr
}

resource "aws_subnet" "this" {
  for_each = local.subnets

  vpc_id                  = aws_vpc.this.id
  availability_zone       = each.value.zone
  cidr_block              = cidrsubnet(aws_vpc.this.cidr_block, 8, each.value.number)
  map_public_ip_on_launch = var.tiers[each.value.tier].public
}

resource "aws_internet_gateway" "this" {
  count = anytrue([for tier in var.tiers : tier.public]) ? 1 : 0

  vpc_id = aws_vpc.this.id
}

resource "aws_security_group" "tier" {
  for_each = var.tiers

  name   = each.key
  vpc_id = aws_vpc.this.id

  dynamic "ingress" {
    for_each = each.value.ports

    content {
      protocol    = "tcp"
      from_port   = ingress.value
      to_port     = ingress.value
      cidr_blocks = [each.value.public ? "0.0.0.0/0" : var.cidr]
    }
  }
}

output "subnet_ids" {
  value = { for name, subnet in aws_subnet.this : name => subnet.id }
}
