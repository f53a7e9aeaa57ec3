"""The commands of dvc.yaml: each reads its parameters and inputs, calls the library and writes its outputs."""
