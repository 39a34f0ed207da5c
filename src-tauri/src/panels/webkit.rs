//! WebKitGTK's part of isolating panels.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::atomic::{AtomicUsize, Ordering};

use midcall_host::Host;
use tauri::{Manager, WebviewWindow};
use webkit2gtk::glib::object::ObjectType;
use webkit2gtk::{Settings, SettingsExt, WebView, WebViewExt};

/// A `<link>` reaches the network through these, whatever the page's policy says.
const UNWANTED_FEATURES: [&CStr; 3] = [c"LinkPreconnect", c"LinkDNSPrefetch", c"LinkPrefetch"];

pub(super) fn confine(window: &WebviewWindow) -> tauri::Result<()> {
    let host = window.state::<Host>().inner().clone();
    window.with_webview(move |webview| {
        let webview = webview.inner();
        if let Some(settings) = webview.settings() {
            settings.set_enable_webrtc(false);
            switch_off_unwanted_features(&settings);
        }
        webview.connect_is_web_process_responsive_notify(move |webview| recover(webview, &host));
    })
}

#[expect(unsafe_code, reason = "the webkit2gtk crate has no safe binding for features")]
fn switch_off_unwanted_features(settings: &Settings) {
    // Since WebKitGTK 2.42.
    unsafe extern "C" {
        fn webkit_settings_get_all_features() -> *mut c_void;
        fn webkit_settings_set_feature_enabled(settings: *mut c_void, feature: *mut c_void, enabled: c_int);
        fn webkit_feature_list_get_length(list: *mut c_void) -> usize;
        fn webkit_feature_list_get(list: *mut c_void, index: usize) -> *mut c_void;
        fn webkit_feature_list_unref(list: *mut c_void);
        fn webkit_feature_get_identifier(feature: *mut c_void) -> *const c_char;
    }
    // SAFETY: the list is ours until it is released, and it owns its features and their identifiers, none of them null.
    unsafe {
        let list = webkit_settings_get_all_features();
        for index in 0..webkit_feature_list_get_length(list) {
            let feature = webkit_feature_list_get(list, index);
            if UNWANTED_FEATURES.contains(&CStr::from_ptr(webkit_feature_get_identifier(feature))) {
                webkit_settings_set_feature_enabled(settings.as_ptr().cast(), feature, 0);
            }
        }
        webkit_feature_list_unref(list);
    }
}

/// A frame shares the page's thread, so a panel's endless loop hangs the window. WebKit notices that 3 s after a click
/// or a key. A new page loses nothing, since the host has all the state.
fn recover(webview: &WebView, host: &Host) {
    /// Both windows can run one panel. It is set aside for both at once, but each is found to hang by itself.
    static UNRECOVERED: AtomicUsize = AtomicUsize::new(0);
    if webview.is_web_process_responsive() {
        return;
    }
    let suspects = (host.panels().abandon() + host.apps().abandon()).max(UNRECOVERED.load(Ordering::SeqCst));
    if suspects > 0 {
        UNRECOVERED.store(suspects - 1, Ordering::SeqCst);
        log::warn!("A panel stopped responding, so the window was loaded again.");
        webview.terminate_web_process();
        webview.reload();
    }
}
