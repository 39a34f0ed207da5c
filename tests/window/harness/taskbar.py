"""A desktop's tray and notifications, on the test's own session bus. Arguments: any of `tray`, `no-host`, `notifications`.

It prints a JSON line for all that a person would see, and clicks what a line on stdin names: `icon`, `notification`, or
the label of a menu item.
"""

import hashlib
import json
import sys

import dbus
import dbus.service
from dbus.mainloop.glib import DBusGMainLoop
from gi.repository import GLib

WATCHER = "org.kde.StatusNotifierWatcher"
ITEM = "org.kde.StatusNotifierItem"
MENU = "com.canonical.dbusmenu"
NOTIFICATIONS = "org.freedesktop.Notifications"

DBusGMainLoop(set_as_default=True)
bus = dbus.SessionBus()


def report(**seen):
    print(json.dumps(seen), flush=True)


class Tray(dbus.service.Object):
    @dbus.service.method(dbus.PROPERTIES_IFACE, "ss", "v")
    def Get(self, interface, name):
        return self.GetAll(interface)[name]

    @dbus.service.method(dbus.PROPERTIES_IFACE, "s", "a{sv}")
    def GetAll(self, _interface):
        return {"IsStatusNotifierHostRegistered": "no-host" not in sys.argv}

    @dbus.service.method(WATCHER, "s", sender_keyword="sender")
    def RegisterStatusNotifierItem(self, _name, sender):
        self.item = bus.get_object(sender, "/StatusNotifierItem", introspect=False)
        bus.add_signal_receiver(self.look, bus_name=sender)
        GLib.idle_add(self.look)

    def look(self, *_):
        shown = self.item.GetAll(ITEM, dbus_interface=dbus.PROPERTIES_IFACE, byte_arrays=True)
        self.menu = bus.get_object(self.item.bus_name, shown["Menu"], introspect=False)
        _, (_, _, rows) = self.menu.GetLayout(0, -1, dbus.Array(signature="s"), dbus_interface=MENU)
        self.labels = {str(row[1]["label"]): row[0] for row in rows if row[1].get("label")}
        icon = hashlib.sha256(shown["IconPixmap"][0][2]).hexdigest()
        report(tray={"tooltip": shown["ToolTip"][3], "menu": list(self.labels), "icon": icon})

    def click(self, what):
        if what == "icon":
            self.item.Activate(0, 0, dbus_interface=ITEM)
        else:
            self.menu.Event(self.labels[what], "clicked", "", 0, signature="isvu", dbus_interface=MENU)


class Notifications(dbus.service.Object):
    last = 0

    @dbus.service.method(NOTIFICATIONS, "", "as")
    def GetCapabilities(self):
        return ["actions", "body", "body-markup"]

    @dbus.service.method(NOTIFICATIONS, "susssasa{sv}i", "u")
    def Notify(self, _app, replaces, _icon, title, body, _actions, _hints, _timeout):
        self.last = replaces or self.last + 1
        report(notification={"id": self.last, "title": title, "body": body})
        return self.last

    @dbus.service.method(NOTIFICATIONS, "u")
    def CloseNotification(self, number):
        report(closed=number)

    @dbus.service.signal(NOTIFICATIONS, "us")
    def ActionInvoked(self, number, action):
        pass


def click(*_):
    what = sys.stdin.readline().strip()
    if what == "notification":
        notifications.ActionInvoked(notifications.last, "default")
    elif what:
        tray.click(what)
    return bool(what)


tray = Tray(bus, "/StatusNotifierWatcher")
notifications = Notifications(bus, "/org/freedesktop/Notifications")
for argument, name in [("tray", WATCHER), ("notifications", NOTIFICATIONS)]:
    if argument in sys.argv:
        bus.request_name(name)
GLib.io_add_watch(sys.stdin, GLib.IO_IN, click)
report(ready=True)
GLib.MainLoop().run()
