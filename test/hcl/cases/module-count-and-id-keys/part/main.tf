resource "terraform_data" "part" {}

output "id" {
  value = terraform_data.part.id
}
