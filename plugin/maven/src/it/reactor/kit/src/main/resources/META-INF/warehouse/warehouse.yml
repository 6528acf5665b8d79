name: kit
