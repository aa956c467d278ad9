extends MultiplayerPeerExtension
## Stands in for the network in a replay, so that the game sees the recorded machine's own id and
## its authority. What is sent to it goes nowhere.

var _id: int


func _init(id: int) -> void:
	_id = id


func _get_unique_id() -> int:
	return _id


func _is_server() -> bool:
	return _id == 1


func _get_connection_status() -> ConnectionStatus:
	return CONNECTION_CONNECTED


func _get_available_packet_count() -> int:
	return 0


func _get_max_packet_size() -> int:
	return 1 << 24


func _put_packet_script(_buffer: PackedByteArray) -> Error:
	return OK


func _set_target_peer(_peer: int) -> void:
	pass


func _set_transfer_channel(_channel: int) -> void:
	pass


func _set_transfer_mode(_mode: TransferMode) -> void:
	pass


func _disconnect_peer(_peer: int, _force: bool) -> void:
	pass


func _poll() -> void:
	pass


func _close() -> void:
	pass
