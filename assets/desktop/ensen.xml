<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ensen-save">
    <comment>Ensen saved game</comment>
    <comment xml:lang="ja">沿線のセーブデータ</comment>
    <icon name="ensen"/>
    <glob pattern="*.ensen"/>
    <magic priority="50">
      <match type="string" offset="0" value="ENSEN-SAVE\000"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-ensen-pack">
    <comment>Ensen scenario pack</comment>
    <comment xml:lang="ja">沿線のシナリオパック</comment>
    <sub-class-of type="application/zip"/>
    <icon name="ensen"/>
    <glob pattern="*.ensenpack"/>
  </mime-type>
</mime-info>
