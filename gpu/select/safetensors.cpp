#include "gpu/select/safetensors.h"

#include <bit>
#include <cstring>
#include <memory>

#include "gpu/core/error.h"
#include "gpu/recipe/json.h"

namespace warpshop::sam {

static_assert(std::endian::native == std::endian::little);

// The file is the length of its header, that header in JSON, and the tensors' bytes.
Weights read_safetensors(std::string content) {
    const auto owner = std::make_shared<const std::string>(std::move(content));
    const std::string_view file = *owner;
    uint64_t length = 0;
    if (file.size() >= sizeof length) std::memcpy(&length, file.data(), sizeof length);
    if (length == 0 || length > file.size() - sizeof length) throw Error("the model's file has no header");
    Json header = Json::parse(file.substr(sizeof length, length), nullptr, false);
    if (!header.is_object()) throw Error("the header of the model's file is damaged");

    const std::string_view bytes = file.substr(sizeof length + length);
    return [owner, header = std::move(header), bytes](const std::string& name, size_t count) {
        const Json& tensor = member(header, name);
        const Json& ends = member(tensor, "data_offsets");
        const size_t size = count * sizeof(float);
        if (member(tensor, "dtype") != "F32" || !ends.is_array() || ends.size() != 2 || !ends[0].is_number_unsigned() ||
            ends[0].get<size_t>() > bytes.size() || ends[1] != ends[0].get<size_t>() + size ||
            ends[1].get<size_t>() > bytes.size()) {
            throw Error("the model's file lacks the " + std::to_string(count) + " floats of " + name);
        }
        std::vector<float> values(count);
        std::memcpy(values.data(), bytes.data() + ends[0].get<size_t>(), size);
        return values;
    };
}

}  // namespace warpshop::sam
