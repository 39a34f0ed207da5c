"""A small window that a file can be dragged out of, as from a file manager. Run: drag_source.py FILE

It prints "ready" once it is shown, and "accepted" when the window under the pointer would take the file.
"""

import sys
from pathlib import Path

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, GLib, Gtk


def watch(drag):
    accepted = drag.get_selected_action() == Gdk.DragAction.COPY
    if accepted:
        print("accepted", flush=True)
    return not accepted


window = Gtk.Window(title="drag-source", default_width=100, default_height=100)
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
window.connect("drag-data-get", lambda _window, _context, data, *_: data.set_uris([Path(sys.argv[1]).as_uri()]))
window.connect("drag-begin", lambda _window, drag: GLib.timeout_add(10, watch, drag))
window.connect("map-event", lambda *_: print("ready", flush=True))
window.set_keep_above(True)
window.show_all()
Gtk.main()
