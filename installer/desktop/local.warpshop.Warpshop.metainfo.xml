<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.warpshop.Warpshop</id>
  <name>Warpshop</name>
  <summary>Filter pictures on the GPU, live and at full resolution</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Warpshop is an image editor whose filters run in CUDA. Open a picture, drag a slider, and watch the
      full-resolution result follow your hand. Without an NVIDIA card the same filters run on the CPU.
    </p>
    <ul>
      <li>A stack of filters that stay editable, with undo, recipes and batches</li>
      <li>16-bit and float pictures, colour profiles and metadata kept from open to save</li>
      <li>A kernel lab that compares and times the variants of a filter side by side</li>
    </ul>
  </description>
  <launchable type="desktop-id">warpshop.desktop</launchable>
  <provides>
    <binary>warpshop</binary>
    <binary>warpshop-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
