# Small stand-ins for the real models that cli-models.md draws.
vicinal solid sphere -o bunny.obj

# One triangle as GLB: a header, a chunk of JSON that is padded to 512 bytes, and a chunk of nine floats.
json='{"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],
"bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"byteLength":36}]}'
o='\0\0\0\0' one='\0\0\200\77'
printf "glTF\2\0\0\0\100\2\0\0\0\2\0\0JSON%-512s\44\0\0\0BIN\0$o$o$o$one$o$o$o$one$o" "$json" >2CylinderEngine.glb
