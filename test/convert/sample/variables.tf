variable "zones" {
  description = "Where `things` go, in \"order\"."
  type        = list(string)
  default     = ["a"]

  validation {
    condition     = length(var.zones) > 0
    error_message = "Give a zone, not ${length(var.zones)}."
  }
}

variable "teams" {
  type = map(object({
    size  = optional(number, 1) # seats
    roles = optional(set(string), [])
  }))
  default = {
    "eu/west" = { size = "2", roles = ["b", "a"] }
    "100%"    = {}
  }
}

variable "untyped" {
  default = "plain"
}

variable "secret" {
  type      = string
  default   = "hunter2"
  sensitive = true
}

variable "loose" {
  default = { on = "true", ratio = 0.12345678901234567890123 }
}

variable "on" {
  type    = bool
  default = true
}
