# Both engines run this root.
terraform {
  required_version = ">= 1.8"
  required_providers {
    random = { source = "hashicorp/random", version = ">= 3.0" }
    tls    = { source = "hashicorp/tls" }
    local  = { source = "hashicorp/local" }
  }
}

provider "tls" {
  alias = "direct"
  proxy {
    from_env = false
  }
}
