output "zones" {
  value = {
    indexed    = [for i, zone in var.zones : "${i}${zone}" if i > 0]
    of_set     = { for key, zone in toset(var.zones) : key => upper(zone) }
    grouped    = { for i, zone in var.zones : zone => i... }
    of_map     = [for name, team in var.teams : "${name}:${team.size}"]
    merged     = merge([for zone in var.zones : { (zone) = 1 }]...)
    is_tuple   = var.zones == ["b", "a", "b"]
    splat      = var.untyped[*]
    mixed      = var.on ? 1 : "none"
    coerced    = [var.on && var.loose.on, var.loose.ratio]
    arithmetic = -length(var.zones) * 2 % 4 - -1
  }
}

output "instances" {
  value = {
    optional = try(terraform_data.never[0].id, null)
    fallback = try(terraform_data.never[0].id, "none")
    exists   = can(terraform_data.never[0].id)
    one      = one(random_id.this[*].hex)
    all      = random_id.this[*].hex
    keys     = keys(terraform_data.follower)
    filtered = [for zone, one in terraform_data.this : one.id if zone != "a"]
    pairs    = [for one in terraform_data.this : [for other in terraform_data.this : one.id == other.id]]
    whole    = terraform_data.pool
    subjects = tls_cert_request.request.subject[*].common_name
    subject  = one(tls_cert_request.request.subject).common_name
    names    = split(",", data.local_file.names.content)
  }
}

output "teams" {
  value = merge(module.team, { lone = module.lone })
}

output "key_length" {
  value     = length(tls_private_key.key.private_key_pem)
  sensitive = true
}

output "hidden" {
  value = nonsensitive(sensitive(terraform_data.hidden.output)) != ""
}
