extends RefCounted
## Compiles every script of the project, whose settings make Godot's type warnings errors.


func run(folder: String = "res://") -> void:
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			load(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		run(folder.path_join(inner))
