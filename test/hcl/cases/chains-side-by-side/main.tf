resource "terraform_data" "deep_root" {
  input = 2
}

resource "terraform_data" "deep_middle" {
  count = terraform_data.deep_root.output
  input = "zone-${count.index}"
}

resource "terraform_data" "short_root" {
  input = 3
}

# Its own count is ready after the first round, but the engine does not get to it while the block that it reads fails.
resource "terraform_data" "hidden" {
  count = terraform_data.short_root.output
  input = "${length(terraform_data.deep_middle)}-${count.index}"
}

resource "terraform_data" "leaf" {
  for_each = toset(concat(terraform_data.deep_middle[*].output, terraform_data.hidden[*].output))
}

output "leaves" {
  value = length(terraform_data.leaf)
}
