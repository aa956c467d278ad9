"""A Windows program with a title bar, for `netinput record` to record. It prints where its content is."""

import tkinter

window = tkinter.Tk()
window.title("My Game")
window.geometry("400x300+200+150")
window.wait_visibility()
window.focus_force()
window.update()
print(window.winfo_rootx(), window.winfo_rooty(), flush=True)
window.mainloop()
