// Ticks "Allow in Incognito", which reloads the extension.

export async function allowInIncognito(retrace) {
  const extensions = await retrace.open("chrome://extensions");
  const reloaded = retrace.control.waitForEvent("close");
  await extensions.evaluate(async (extensionId) => {
    await chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true });
    await chrome.developerPrivate.updateExtensionConfiguration({
      extensionId,
      incognitoAccess: true,
    });
  }, retrace.id);
  await reloaded;
  await retrace.reopenControl();
}
