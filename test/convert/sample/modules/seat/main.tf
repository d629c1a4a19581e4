variable "label" {}

resource "terraform_data" "seat" {
  input = var.label
}

resource "terraform_data" "badge" {
  count = var.label != "" ? 1 : 0
  input = terraform_data.seat.id
}

output "label" {
  value = terraform_data.seat.output
}
