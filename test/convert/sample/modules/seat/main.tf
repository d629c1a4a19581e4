variable "label" {}

resource "terraform_data" "seat" {
  input = var.label
}

variable "length" {
  default = null
}

# With no instance, its missing length is no mistake.
resource "random_id" "spare" {
  count       = var.length != null ? 1 : 0
  byte_length = var.length
}

resource "terraform_data" "badge" {
  count = var.label != "" ? 1 : 0
  input = terraform_data.seat.id
}

output "label" {
  value = terraform_data.seat.output
}
