"""What differs between the array libraries. None is imported before one of its arrays arrives."""

from __future__ import annotations

import functools
from importlib import import_module
from typing import Any

SAMPLE_TYPES = {1: "uint8", 2: "uint16", 4: "float32"}


class Library:
    """NumPy, and what the others have in common with it."""

    def __init__(self, name: str) -> None:
        self.module: Any = import_module(name)
        # PyTorch has uint16 from version 2.3 on.
        self.dtypes = {size: self.dtype(name) for size, name in SAMPLE_TYPES.items() if hasattr(self.module, name)}
        self.sizes = {dtype: size for size, dtype in self.dtypes.items()}

    def dtype(self, name: str) -> Any:
        return self.module.dtype(name)

    def sample_bytes(self, image: Any) -> int:
        size = self.sizes.get(image.dtype)
        if size is None:
            raise TypeError(f"samples must be uint8, uint16 or float32, not {image.dtype}")
        return size

    def readable(self, image: Any) -> Any:
        """The array, or a copy where DLPack cannot describe it."""
        if image.flags.aligned and image.dtype.isnative:
            return image
        return image.astype(image.dtype.newbyteorder("="))

    def empty(self, like: Any, shape: list[int], sample_bytes: int) -> Any:
        return self.module.empty(shape, self.dtypes[sample_bytes])

    def export(self, array: Any) -> object:
        """Something with DLPack's protocol, or its capsule, made without a wait for the whole device."""
        return array

    def stream(self, image: Any) -> int | None:
        """The CUDA stream that orders the caller's work. With none, the call waits for its result."""
        return None


class CuPy(Library):
    def readable(self, image: Any) -> Any:
        if (image.data.ptr | functools.reduce(int.__or__, image.strides, 0)) % image.itemsize:
            raise ValueError(f"the array's samples are not aligned; its strides are {image.strides}")
        return image

    def empty(self, like: Any, shape: list[int], sample_bytes: int) -> Any:
        with like.device:
            return super().empty(like, shape, sample_bytes)

    def export(self, array: Any) -> object:
        return array.__dlpack__(stream=-1)

    def stream(self, image: Any) -> int | None:
        return int(self.module.cuda.get_current_stream(image.device.id).ptr)


class PyTorch(Library):
    def dtype(self, name: str) -> Any:
        return getattr(self.module, name)

    def readable(self, image: Any) -> Any:
        if image.requires_grad and self.module.is_grad_enabled():
            raise ValueError("the tensor requires a gradient, which filters do not have; pass tensor.detach()")
        if not (image.is_cuda or image.is_cpu) or image.layout is not self.module.strided:
            raise ValueError(f"a tensor must be dense and on the CPU or CUDA, not {image.layout} on {image.device}")
        return image.resolve_neg() if image.is_neg() else image

    def empty(self, like: Any, shape: list[int], sample_bytes: int) -> Any:
        return like.new_empty(shape, dtype=self.dtypes[sample_bytes])

    def export(self, array: Any) -> object:
        return self.module.utils.dlpack.to_dlpack(array)

    def stream(self, image: Any) -> int | None:
        # torch.cuda.current_stream gives the same, and takes a large part of a small picture's time over it.
        return int(self.module._C._cuda_getCurrentRawStream(image.get_device())) if image.is_cuda else None


class Jax(Library):
    """It shows no stream, so each array is waited for."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        # This finds the device from its first argument, and is far quicker than zeros(device=).
        self._zeros = import_module("jax").jit(
            lambda _, shape, dtype: self.module.zeros(shape, dtype), static_argnums=(1, 2), keep_unused=True
        )

    def readable(self, image: Any) -> Any:
        if isinstance(image, import_module("jax.core").Tracer):
            raise TypeError("filters take no traced array; under jax.jit, call them through jax.pure_callback")
        if len(image.devices()) > 1:
            raise ValueError("the array is spread over several devices; put it on one")
        return image

    def empty(self, like: Any, shape: list[int], sample_bytes: int) -> Any:
        # Nothing else knows this array yet, so it may be written.
        return self._zeros(like, tuple(shape), self.dtypes[sample_bytes])

    def export(self, array: Any) -> object:
        return array.block_until_ready()


class Dask(Library):
    """Its types are NumPy's, and its chunks are another library's arrays."""

    def readable(self, image: Any) -> Any:
        if any(size != size for size in image.shape):
            raise ValueError(f"the array's shape {image.shape} is not known; call its compute_chunk_sizes()")
        return image if image.dtype.isnative else image.astype(image.dtype.newbyteorder("="))


# By the package and the name of an array's class, or of one of its bases.
_LIBRARIES: dict[tuple[str, str], tuple[type[Library], str]] = {
    ("numpy", "ndarray"): (Library, "numpy"),
    ("cupy", "ndarray"): (CuPy, "cupy"),
    ("torch", "Tensor"): (PyTorch, "torch"),
    ("jax", "Array"): (Jax, "jax.numpy"),
    ("jax", "Tracer"): (Jax, "jax.numpy"),
    ("jaxlib", "ArrayImpl"): (Jax, "jax.numpy"),
    ("dask", "Array"): (Dask, "numpy"),
}


@functools.cache
def library_of(kind: type) -> Library:
    for base in kind.__mro__:
        if known := _LIBRARIES.get((base.__module__.partition(".")[0], base.__name__)):
            return known[0](known[1])
    raise TypeError(f"the image must be a NumPy, CuPy, PyTorch, JAX or Dask array, not {kind.__name__}")
