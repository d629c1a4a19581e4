/* A block comment, with a ` and ${nothing} in it. */
locals {
  # This one ends a comment in TypeScript: */ and goes on.
  class     = "it's \"quoted\", `ticked`, $${not} %%{this} \\ \t \u2028 é"
  new       = 1 // a reserved word
  my_name   = "one"
  my-name   = "two"
  myName    = "three"
  token     = "${local.my_name}${local.my-name}${local.myName}$"
  undefined = null
  nothing   = []
  größe     = 0.0000001
  huge      = 12345678901234567890
  script    = <<-EOT
    #!/bin/sh
      echo `date` "$${HOME}" ${var.untyped} \n
    %{for i, zone in var.zones~}
    ${i}=${zone}%{if zone == "a"}!%{endif}
    %{endfor~}
  EOT
  odd_keys = {
    # before the first key
    __proto__     = 1
    "constructor" = 2 # after the second
    (var.untyped) = 3
    "a b"         = 4
    5             = 5
  }
}

resource "terraform_data" "text" {
  input = [local.class, local.new, local.token, local.undefined, local.nothing, "${local.größe}m", local.huge, local.script, local.odd_keys]
}

resource "terraform_data" "files" {
  input = {
    greeting = templatefile("${path.module}/greeting.tftpl", { name = local.my_name })
    names    = file("names.txt")
    computed = file("${lower("NAMES")}.txt")
    folder   = basename(path.cwd)
    space    = terraform.workspace
  }
}
