// warpshop._core: the engine's declarations, stacks and runs. warpshop/_core.pyi describes it.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "gpu/arrays/chunks.h"
#include "gpu/arrays/runner.h"
#include "gpu/core/error.h"
#include "gpu/cuda/device.h"
#include "gpu/engine/variant_choice.h"
#include "gpu/filters/registry.h"
#include "gpu/recipe/stored_recipe.h"

namespace nb = nanobind;

namespace warpshop {
namespace {

using Array = nb::ndarray<nb::ro>;
using Typed = std::variant<double, std::string>;
/// Height, width, channels, and the bytes of a sample.
using PictureForm = std::tuple<int64_t, int64_t, int64_t, int>;
/// Top, left, bottom, right.
using Edges = std::array<int, 4>;

ImageInfo info_of(const PictureForm& form) {
    const auto [height, width, channels, sample_bytes] = form;
    if (channels != 1 && channels != 3 && channels != 4)
        throw UsageError("a picture has 1, 3 or 4 channels, not " + std::to_string(channels));
    if (std::min(width, height) < 1 || std::max(width, height) > longest_side) {
        throw UsageError("a picture's height and width must be from 1 to " + std::to_string(longest_side) + ", not " +
                         std::to_string(height) + " and " + std::to_string(width));
    }
    const Depth depth = sample_bytes == 1 ? Depth::u8 : sample_bytes == 2 ? Depth::u16 : Depth::f32;
    return {static_cast<int>(width), static_cast<int>(height), channels == 1 ? gray_format(depth) : rgba_format(depth),
            channels == 4};
}

/// `axes` has a letter of `nhwc` for each of the array's.
arrays::Batch batch_of(const Array& array, std::string_view axes) {
    const nb::dlpack::dtype type = array.dtype();
    if (axes.size() != array.ndim() ||
        (type != nb::dtype<uint8_t>() && type != nb::dtype<uint16_t>() && type != nb::dtype<float>()))
        throw UsageError("the array is not what it said that it is");
    const auto size = [&](char axis) { return axes.find(axis) < axes.size() ? array.shape(axes.find(axis)) : 1; };
    const auto stride = [&](char axis) { return axes.find(axis) < axes.size() ? array.stride(axes.find(axis)) : 1; };
    const ImageInfo info = info_of({size('h'), size('w'), size('c'), array.itemsize()});
    // A new array of a library that has no writable ones is exported as read-only too.
    auto* data = static_cast<std::byte*>(const_cast<void*>(array.data()));
    return {{data, info, stride('h'), stride('w'), stride('c')}, size('n'), stride('n')};
}

std::optional<int> device_of(const Array& array) {
    const int type = array.device_type();
    if (type == nb::device::cuda::value || type == nb::device::cuda_managed::value) return array.device_id();
    if (type == nb::device::cpu::value || type == nb::device::cuda_host::value) return std::nullopt;
    throw UsageError("the array is neither in host memory nor on an NVIDIA GPU");
}

Rect rect_of(const Edges& edges) { return {edges[1], edges[0], edges[3], edges[2]}; }

/// It is not changed once it is in use, so threads may share it.
struct Steps {
    Stack stack;
    /// Stored steps may come from another machine, so their variants give way.
    bool is_stored = false;

    Stack runnable_on(Processor processor) const {
        Stack runnable = stack;
        if (is_stored) make_runnable(runnable.steps, processor);
        return runnable;
    }

    PictureForm result_form(const PictureForm& source) const {
        const ImageInfo info = arrays::result_of(stack, info_of(source));
        return {info.height, info.width, arrays::array_channels(info), info.sample_bytes()};
    }

    /// The most rows and columns that any chunk needs beyond its own, where the picture is cut at these places.
    std::pair<int, int> margin(const PictureForm& source, const std::vector<int>& rows, const std::vector<int>& columns,
                               bool is_on_gpu) const {
        const Processor processor = is_on_gpu ? Processor::cuda : Processor::cpu;
        const arrays::Chunked chunked(runnable_on(processor), info_of(source), processor);
        int down = 0;
        int across = 0;
        for (size_t row = 1; row < rows.size(); ++row) {
            for (size_t column = 1; column < columns.size(); ++column) {
                const Rect own{columns[column - 1], rows[row - 1], columns[column], rows[row]};
                const Rect needed = chunked.needs(own);
                down = std::max({down, own.top - needed.top, needed.bottom - own.bottom});
                across = std::max({across, own.left - needed.left, needed.right - own.right});
            }
        }
        return {down, across};
    }

    void run(const Array& source, std::string_view source_axes, const Array& result, std::string_view result_axes,
             std::optional<uintptr_t> stream, const std::optional<std::tuple<int, int, Edges, Edges>>& chunk) const {
        const arrays::Place place{device_of(source), stream};
        if (device_of(result) != place.device) throw UsageError("the source and the result are on different devices");
        std::optional<arrays::Chunk> part;
        if (chunk) {
            const auto& [height, width, input, output] = *chunk;
            part = {width, height, {rect_of(input), rect_of(output)}};
        }
        const nb::gil_scoped_release unlocked;
        arrays::run(runnable_on(place.processor()), batch_of(source, source_axes), batch_of(result, result_axes), place,
                    part);
    }
};

void add_filter(Steps& steps, std::string_view id, const std::vector<std::pair<std::string, Typed>>& values) {
    Step step(find_filter(id));
    for (const auto& [name, typed] : values)
        std::visit([&, &key = name](const auto& held) { step.set(key, held); }, typed);
    steps.stack.steps.push_back(std::move(step));
}

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
    // Unlike PyErr_SetString, this takes a message that quotes bytes which are no UTF-8.
    const auto raise = [](PyObject* kind, const Error& error) { PyErr_Format(kind, "%s", error.what()); };
    try {
        std::rethrow_exception(thrown);
    } catch (const UsageError& error) {
        raise(PyExc_ValueError, error);
    } catch (const OutOfDeviceMemory& error) {
        raise(PyExc_MemoryError, error);
    } catch (const Error& error) {
        raise(PyExc_RuntimeError, error);
    }
}

nb::dict describe(const Parameter& parameter) {
    nb::dict facts;
    facts["id"] = parameter.id;
    facts["help"] = parameter.help;
    facts["type"] = parameter_type_names.at(static_cast<size_t>(parameter.type));
    facts["default"] = format_value(parameter.default_value);
    facts["range"] = describe_range(parameter);
    facts["unit"] = parameter.unit;
    facts["choices"] = parameter.choices;
    return facts;
}

nb::dict describe(const Filter& filter) {
    nb::list parameters;
    for (const Parameter& parameter : filter.parameters) parameters.append(describe(parameter));
    for (const Parameter& setting : settings_of(filter)) parameters.append(describe(setting));
    Parameter variant{"variant", "Variant", "The code that runs.", ParameterType::choice, "auto", 0, 0, {"auto"}};
    for (const Variant& declared : filter.variants) variant.choices.push_back(declared.id);
    parameters.append(describe(variant));

    nb::dict facts;
    facts["id"] = filter.id;
    facts["help"] = filter.help;
    facts["parameters"] = parameters;
    facts["takes_mask"] = takes_mask(filter);
    facts["needs_application"] = filter.needs_application;
    return facts;
}

}  // namespace
}  // namespace warpshop

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
    using namespace warpshop;
    using namespace nb::literals;
    // A daemon thread or a profiler may hold a recipe when Python ends.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(raise_in_python);

    module.attr("version") = WARPSHOP_VERSION;
    module.attr("build") = cuda::build_description();
    module.def("release_memory", arrays::release_memory, nb::call_guard<nb::gil_scoped_release>());
    module.def("filters", [] {
        nb::list filters;
        for (const Filter& filter : built_in_filters()) filters.append(describe(filter));
        return filters;
    });

    nb::class_<Steps>(module, "Steps")
        .def("__init__",
             [](Steps* steps, std::string_view precision) {
                 new (steps) Steps{{{}, parse_precision(precision)}};
             })
        .def_static("read",
                    [](std::string_view text, const std::string& folder, bool is_stored) {
                        return Steps{read_recipe_text(text, folder, Unknown::refuse).stack, is_stored};
                    })
        .def("write", [](const Steps& steps) { return write_recipe_text({steps.stack}, {}); })
        .def_ro("is_stored", &Steps::is_stored)
        .def("add_text", [](Steps& steps, std::string_view text) { steps.stack.steps.push_back(parse_step(text)); })
        .def("add_steps",
             [](Steps& steps, const Steps& more) {
                 steps.stack.steps.insert(steps.stack.steps.end(), more.stack.steps.begin(), more.stack.steps.end());
             })
        .def("add_filter", add_filter)
        .def("result_form", &Steps::result_form)
        .def("margin", &Steps::margin)
        .def("run", &Steps::run, "source"_a.noconvert(), "source_axes"_a, "result"_a.noconvert(), "result_axes"_a,
             "stream"_a.none(), "chunk"_a.none());
}
