// The functions of runtime.h. The user's SYCL compiler builds them once, as a shared object.
#include <cstdio>
#include <cstring>
#include <optional>
#include <sstream>
#include <sycl/sycl.hpp>

struct sycl_queues {
    sycl::queue main, second; // the second takes a copy that overlaps another
    std::optional<sycl::event> first, last;
    bool overlapped = false;
};

namespace {

namespace info = sycl::info::device;
namespace intel_info = sycl::ext::intel::info::device;

template <class Work> sycl_failure attempt(Work work) {
    static std::string words;
    try {
        work();
        return nullptr;
    } catch (const std::exception &failure) {
        words = failure.what();
        return words.c_str();
    }
}

void set_text(char *to, const std::string &text) {
    std::snprintf(to, SYCL_TEXT_BYTES, "%s", text.c_str());
}

bool floats_have(const sycl::device &device, sycl::info::fp_config wanted) {
    for (sycl::info::fp_config config : device.get_info<info::single_fp_config>())
        if (config == wanted)
            return true;
    return false;
}

void describe_identity(const sycl::device &device, sycl_device *facts) {
    set_text(facts->model, device.get_info<info::name>());
    set_text(facts->platform, device.get_platform().get_info<sycl::info::platform::name>());
    set_text(facts->version, device.get_info<info::driver_version>());
    std::ostringstream backend;
    backend << device.get_backend();
    set_text(facts->backend, backend.str());
    facts->vendor_id = device.get_info<info::vendor_id>();
    facts->is_cpu = device.is_cpu();
    facts->is_integrated = device.get_info<info::host_unified_memory>();
    if (device.has(sycl::aspect::ext_intel_pci_address))
        set_text(facts->pci, device.get_info<intel_info::pci_address>());
    facts->has_uuid = device.has(sycl::aspect::ext_intel_device_info_uuid);
    if (facts->has_uuid)
        std::memcpy(facts->uuid, device.get_info<intel_info::uuid>().data(), SYCL_UUID_BYTES);
}

void describe_abilities(const sycl::device &device, sycl_device *facts) {
    facts->has_usm = device.has(sycl::aspect::usm_device_allocations) &&
                     device.has(sycl::aspect::usm_host_allocations);
    facts->has_timer = device.has(sycl::aspect::queue_profiling);
    facts->has_f16 = device.has(sycl::aspect::fp16);
    facts->has_f64 = device.has(sycl::aspect::fp64);
    facts->has_ieee = floats_have(device, sycl::info::fp_config::inf_nan) &&
                      floats_have(device, sycl::info::fp_config::round_to_nearest);
    facts->has_denormals = floats_have(device, sycl::info::fp_config::denorm);
    facts->compute_units = device.get_info<info::max_compute_units>();
    facts->clock_mhz = device.get_info<info::max_clock_frequency>();
    facts->memory_bytes = device.get_info<info::global_mem_size>();
    facts->allocation_bytes = device.get_info<info::max_mem_alloc_size>();
    facts->shared_bytes = device.get_info<info::local_mem_size>();
    facts->group_invocations = device.get_info<info::max_work_group_size>();
    auto sizes = device.get_info<info::max_work_item_sizes<3>>();
    for (int axis = 0; axis < 3; axis++)
        facts->group_size[axis] = sizes[2 - axis];
}

sycl_failure count_devices(unsigned *count) {
    return attempt([=] { *count = sycl::device::get_devices().size(); });
}

sycl_failure describe(unsigned index, sycl_device *facts) {
    return attempt([=] {
        sycl::device device = sycl::device::get_devices().at(index);
        describe_identity(device, facts);
        describe_abilities(device, facts);
    });
}

void throw_first(sycl::exception_list failures) {
    for (const std::exception_ptr &failure : failures)
        std::rethrow_exception(failure);
}

sycl_failure open_queues(unsigned index, sycl_queues **queues) {
    return attempt([=] {
        sycl::device device = sycl::device::get_devices().at(index);
        sycl::context context(device);
        sycl::property_list properties{sycl::property::queue::in_order()};
        if (device.has(sycl::aspect::queue_profiling))
            properties = {sycl::property::queue::in_order(),
                          sycl::property::queue::enable_profiling()};
        *queues = new sycl_queues{sycl::queue(context, device, throw_first, properties),
                                  sycl::queue(context, device, throw_first, properties)};
    });
}

void close_queues(sycl_queues *queues) {
    delete queues;
}

sycl_failure allocate(sycl_queues *queues, size_t bytes, bool on_host, char **address) {
    return attempt([=] {
        constexpr size_t page_bytes = 4096;
        sycl::usm::alloc kind = on_host ? sycl::usm::alloc::host : sycl::usm::alloc::device;
        *address = sycl::aligned_alloc<char>(page_bytes, bytes, queues->main, kind);
        if (!*address)
            throw std::runtime_error("no memory is left for " + std::to_string(bytes) + " bytes");
    });
}

sycl_failure release(sycl_queues *queues, char *address) {
    return attempt([=] { sycl::free(address, queues->main); });
}

sycl_failure build(sycl_queues *queues, sycl_kernel kernel) {
    using function = void (*)(sycl::queue &);
    return attempt([=] { (*static_cast<const function *>(kernel.builds))(queues->main); });
}

void remember(sycl_queues *queues, const sycl::event &event) {
    queues->last = event;
    if (!queues->first)
        queues->first = event;
}

sycl_failure launch(sycl_queues *queues, sycl_kernel kernel, const unsigned *groups,
                    const void *const *addresses) {
    using function = sycl::event (*)(sycl::queue &, const unsigned *, const void *const *);
    function submit = *static_cast<const function *>(kernel.launches);
    return attempt([=] { remember(queues, submit(queues->main, groups, addresses)); });
}

sycl_failure copy(sycl_queues *queues, char *to, const char *from, size_t bytes, bool overlaps) {
    queues->overlapped |= overlaps;
    return attempt(
        [=] { remember(queues, (overlaps ? queues->second : queues->main).memcpy(to, from, bytes)); });
}

sycl_failure finish(sycl_queues *queues, double *device_s) {
    namespace profiling = sycl::info::event_profiling;
    std::optional<sycl::event> first = std::exchange(queues->first, std::nullopt);
    std::optional<sycl::event> last = std::exchange(queues->last, std::nullopt);
    return attempt([&] {
        if (std::exchange(queues->overlapped, false))
            queues->second.wait_and_throw();
        queues->main.wait_and_throw();
        if (!device_s || !first)
            return;
        uint64_t start_ns = first->get_profiling_info<profiling::command_start>();
        uint64_t end_ns = last->get_profiling_info<profiling::command_end>();
        *device_s = 1e-9 * double(int64_t(end_ns - start_ns));
    });
}

} // namespace

extern "C" __attribute__((visibility("default"))) const sycl_runtime vet_sycl_runtime = {
    count_devices, describe, open_queues, close_queues, allocate,
    release,       build,    launch,      copy,         finish,
};
