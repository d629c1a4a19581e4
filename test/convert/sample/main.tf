resource "terraform_data" "pool" {
  input = var.zones
}

resource "random_id" "this" {
  count       = var.on ? 1 : 0 # at most one
  byte_length = "4"
  keepers     = { size = 1 }

  lifecycle {
    create_before_destroy = true
    ignore_changes        = [keepers["size"]]
  }
}

resource "terraform_data" "this" {
  for_each = toset(terraform_data.pool.output)
  input    = { zone = each.key, id = random_id.this[0].hex }

  provisioner "local-exec" {
    command = "test -f ${path.module}/names.txt && test -n ${self.id}"
  }
}

resource "terraform_data" "follower" {
  for_each = terraform_data.this
  input    = each.value.output.zone

  lifecycle {
    replace_triggered_by = [terraform_data.this[each.key].id]
    precondition {
      condition     = each.key != ""
      error_message = "No zone."
    }
  }
}

resource "terraform_data" "never" {
  count      = var.on && length(var.zones) > 9 ? 1 : 0
  depends_on = [terraform_data.follower, module.team]
}

resource "terraform_data" "hidden" {
  input = var.secret

  lifecycle {
    replace_triggered_by = [terraform_data.pool]
  }
}

resource "tls_private_key" "key" {
  provider  = tls.direct
  algorithm = "ED25519"
}

resource "tls_cert_request" "request" {
  private_key_pem = tls_private_key.key.private_key_pem

  dynamic "subject" {
    for_each = var.on ? { one = "shop" } : {}
    iterator = entry
    content {
      # The name that browsers show.
      common_name  = "${entry.value}.example.test"
      organization = entry.key
    }
  }
}

data "local_file" "names" {
  filename = "names.txt"
}

module "team" {
  source   = "./modules/team"
  for_each = var.teams
  name     = each.key
  size     = each.value.size
  roles    = each.value.roles
}

module "lone" {
  source     = "./modules/team"
  name       = 7
  size       = null
  contact    = { mail = terraform_data.pool.id, extra = true }
  depends_on = [terraform_data.pool]
}

# Its text is made from its own id.
module "note" {
  source = "./modules/note"
  text   = "note ${module.note.id}"
}

import {
  for_each = { a = "adopted-a" }
  to       = terraform_data.adopted[each.key]
  id       = each.value
}

resource "terraform_data" "adopted" {
  for_each = toset(["a", "b"])
}

moved {
  from = terraform_data.old_pool
  to   = terraform_data.pool
}

moved {
  from = terraform_data.single
  to   = terraform_data.adopted["b"]
}

removed {
  from = terraform_data.gone
  lifecycle {
    destroy = false
  }
}

check "zones" {
  assert {
    condition     = length(terraform_data.this) == 2
    error_message = "Two zones."
  }
}
