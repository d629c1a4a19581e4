variable "generation" {
  default = 1
}

resource "terraform_data" "account" {
  count            = 2
  triggers_replace = var.generation
}

resource "terraform_data" "size" {
  input = 2
}

module "by_id" {
  source   = "./part"
  for_each = toset(terraform_data.account[*].id)
}

module "counted" {
  source = "./part"
  count  = terraform_data.size.output
}

output "parts" {
  value = length(module.by_id) + length(module.counted)
}
