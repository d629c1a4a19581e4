resource "terraform_data" "defaults" {
  input = tomap({ web = "on", db = "off" })
}

resource "terraform_data" "document" {
  input = jsonencode({ services = { cache = "on" } })
}

locals {
  decoded  = try(jsondecode(terraform_data.document.output).services, {})
  services = merge(terraform_data.defaults.output, local.decoded)
  enabled  = { for name, state in local.services : name => state if state == "on" }
}

resource "terraform_data" "service" {
  for_each = local.enabled
}

output "services" {
  value = keys(terraform_data.service)
}
