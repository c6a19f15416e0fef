<?xml version="1.0" encoding="UTF-8"?>
<!-- No key bindings: every key goes to the app. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <focus><focusNew>yes</focusNew></focus>
  <placement><policy>Smart</policy><center>yes</center></placement>
  <theme>
    <name>$frame</name>
    <titleLayout>$frame_buttons</titleLayout>
    <animateIconify>no</animateIconify>
    <font place="ActiveWindow"><name>$font</name><size>$font_size</size><weight>bold</weight></font>
    <font place="InactiveWindow"><name>$font</name><size>$font_size</size><weight>bold</weight></font>
  </theme>
  <desktops><number>1</number></desktops>
  <resize><popupShow>Never</popupShow></resize>
  <mouse>
    <context name="Titlebar">
      <mousebind button="Left" action="Press"><action name="Focus"/><action name="Raise"/></mousebind>
      <mousebind button="Left" action="Drag"><action name="Move"/></mousebind>
    </context>
    <context name="Client">
      <mousebind button="Left" action="Press"><action name="Focus"/><action name="Raise"/></mousebind>
    </context>
    <context name="Close">
      <mousebind button="Left" action="Click"><action name="Close"/></mousebind>
    </context>
  </mouse>
</openbox_config>
