variable "name" {
  description = "What the team is called."
  type        = string

  validation {
    condition     = var.name != ""
    error_message = "A team needs a name."
  }
}

variable "size" {
  type     = number
  default  = 1
  nullable = false
}

variable "roles" {
  type    = list(string)
  default = []
}

variable "contact" {
  type    = object({ mail = string, phones = optional(list(number), [1]), note = optional(string) })
  default = null
}

resource "terraform_data" "team" {
  input = { name = var.name, roles = var.roles, contact = var.contact }
}

# One for each member.
module "seat" {
  source = "../seat"
  count  = var.size
  label  = "${var.name}-${count.index}"
}

output "seats" {
  value = module.seat[*].label
}

output "node" {
  value = terraform_data.team.output.name
}
