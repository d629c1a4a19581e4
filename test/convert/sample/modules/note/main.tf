variable "text" {
  type = string
}

resource "terraform_data" "id" {}

resource "terraform_data" "text" {
  input = var.text
}

output "id" {
  value = terraform_data.id.id
}
