/* What the process runs in: the hypervisor, the cloud and the container of os/machine.h. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/files.h"
#include "os/kernel.h"
#include "os/machine.h"

enum { HYPERVISOR_LEAF = 0x40000000, SECOND_HYPERVISOR_LEAF = 0x40000100, HYPERVISOR_BIT = 31, SIGNATURE_SIZE = 12 };

/* A file that holds the text, or with "" merely exists, shows that the process runs in what `name` names. */
struct clue {
    const char *path;
    const char *text;
    const char *name;
};

static const struct clue hypervisor_clues[] = {
    {"/sys/hypervisor/type", "xen", "Xen"},
    {"/proc/device-tree/hypervisor/compatible", "xen", "Xen"},
    {"/proc/device-tree/hypervisor/compatible", "kvm", "KVM"},
    {"/proc/device-tree/hypervisor/compatible", "vmware", "VMware"},
    {"/sys/class/dmi/id/product_name", ".metal", ""}, /* Amazon's machines without a hypervisor */
    {"/sys/class/dmi/id/product_name", "KVM", "KVM"},
    {"/sys/class/dmi/id/product_name", "Google Compute Engine", "Google Compute Engine"},
    {"/sys/class/dmi/id/sys_vendor", "VMware", "VMware"},
    {"/sys/class/dmi/id/sys_vendor", "QEMU", "QEMU"},
    {"/sys/class/dmi/id/sys_vendor", "Amazon EC2", "Amazon EC2"},
    {"/sys/class/dmi/id/sys_vendor", "Parallels", "Parallels"},
    {"/sys/class/dmi/id/sys_vendor", "Apple", "Apple Virtualization"},
    {"/sys/class/dmi/id/bios_version", "Hyper-V", "Microsoft Hv"},
    {"/proc/device-tree/compatible", "linux,dummy-virt", "QEMU"},
    {"/proc/device-tree/compatible", "qemu,pseries", "QEMU"},
    {"/proc/device-tree/compatible", "riscv-virtio", "QEMU"},
    {NULL, NULL, ""},
};

static const struct clue container_clues[] = {
    {"/proc/self/cgroup", "kubepods", "Kubernetes"},
    {"/var/run/secrets/kubernetes.io/serviceaccount/namespace", "", "Kubernetes"},
    {"/.dockerenv", "", "Docker"},
    {"/run/.containerenv", "", "Podman"},
    {"/.singularity.d/runscript", "", "Apptainer"},
    {"/run/systemd/container", "lxc", "LXC"},
    {"/run/systemd/container", "systemd-nspawn", "systemd-nspawn"},
    {NULL, NULL, NULL},
};

static bool file_holds(const char *path, const char *part)
{
    char text[256];

    return file_text(text, sizeof text, "%s", path) && strstr(text, part);
}

static const char *follow_clues(const struct clue *clue)
{
    while (clue->path && !file_holds(clue->path, clue->text))
        clue++;
    return clue->name;
}

static enum hypervisor hypervisor_called(const char *name)
{
    if (strstr(name, "KVM"))
        return HYPERVISOR_KVM;
    if (strstr(name, "VMware"))
        return HYPERVISOR_VMWARE;
    if (strstr(name, "Microsoft Hv"))
        return HYPERVISOR_HYPER_V;
    return strstr(name, "Xen") ? HYPERVISOR_XEN : HYPERVISOR_OTHER;
}

static enum hypervisor read_signature(uint32_t leaf, char name[PAPI_MAX_STR_LEN])
{
    uint32_t registers[4] = {0};

    kernel_cpuid(leaf, 0, registers);
    snprintf(name, PAPI_MAX_STR_LEN, "%.*s", SIGNATURE_SIZE, (const char *)&registers[1]);
    return hypervisor_called(name);
}

enum hypervisor machine_hypervisor(char name[PAPI_MAX_STR_LEN])
{
    uint32_t features[4];

    name[0] = '\0';
    if (!kernel_cpuid(1, 0, features)) {
        snprintf(name, PAPI_MAX_STR_LEN, "%s", follow_clues(hypervisor_clues));
        return *name ? hypervisor_called(name) : HYPERVISOR_NONE;
    }
    if (!(features[2] >> HYPERVISOR_BIT))
        return HYPERVISOR_NONE;
    /* One that poses as Hyper-V, for the sake of Windows, gives its real name further up. */
    enum hypervisor real = read_signature(SECOND_HYPERVISOR_LEAF, name);
    return real == HYPERVISOR_OTHER ? read_signature(HYPERVISOR_LEAF, name) : real;
}

enum platform machine_platform(void)
{
    char name[PAPI_MAX_STR_LEN];
    enum hypervisor hypervisor = machine_hypervisor(name);

    if (hypervisor == HYPERVISOR_NONE)
        return PLATFORM_BARE;
    if (file_holds("/sys/class/dmi/id/sys_vendor", "Amazon EC2") ||
        file_holds("/sys/class/dmi/id/bios_version", "amazon"))
        return PLATFORM_EC2;
    if (file_holds("/sys/class/dmi/id/product_name", "Google Compute Engine"))
        return PLATFORM_GOOGLE;
    if (file_holds("/sys/class/dmi/id/chassis_asset_tag", AZURE_ASSET_TAG))
        return PLATFORM_AZURE;
    if (hypervisor == HYPERVISOR_HYPER_V)
        return file_holds("/proc/sys/kernel/osrelease", "WSL") ? PLATFORM_WSL : PLATFORM_HYPER_V;
    if (hypervisor == HYPERVISOR_KVM || strcmp(name, "QEMU") == 0)
        return PLATFORM_KVM;
    return hypervisor == HYPERVISOR_VMWARE ? PLATFORM_VMWARE
           : hypervisor == HYPERVISOR_XEN  ? PLATFORM_XEN
                                           : PLATFORM_OTHER;
}

const char *platform_setting(enum platform platform)
{
    static const char *const settings[] = {
        [PLATFORM_BARE] = "",
        [PLATFORM_KVM] = "KVM: -cpu host,pmu=on",
        [PLATFORM_VMWARE] = "VMware: vpmc.enable",
        [PLATFORM_HYPER_V] = "Hyper-V: Set-VMProcessor -Perfmon",
        [PLATFORM_WSL] = "WSL: hardwarePerformanceCounters",
        [PLATFORM_XEN] = "Xen: vpmu=on",
        [PLATFORM_EC2] = "EC2: the instance's size",
        [PLATFORM_GOOGLE] = "Google: --performance-monitoring-unit",
        [PLATFORM_AZURE] = "Azure: the machine's size",
        [PLATFORM_OTHER] = "turn on its virtual PMU",
    };

    return settings[platform];
}

/* The first user namespace maps every id. A capability in any other means nothing to perf events. */
static bool in_user_namespace(void)
{
    char map[128];

    return file_text(map, sizeof map, "/proc/self/uid_map") && !strstr(map, " 4294967295");
}

/* CAP_PERFMON came with Linux 5.8, and does not pass the levels above 2 that Debian and Ubuntu add. */
const char *machine_capability(long long paranoid)
{
    char release[PAPI_MAX_STR_LEN], *rest;

    if (in_user_namespace())
        return NULL;
    file_text(release, sizeof release, "/proc/sys/kernel/osrelease");
    long major = strtol(release, &rest, 10), minor = *rest ? strtol(rest + 1, NULL, 10) : 0;
    bool is_old = major > 0 && (major < 5 || (major == 5 && minor < 8));
    return paranoid > 2 || is_old ? "CAP_SYS_ADMIN" : "CAP_PERFMON";
}

/* Under a cgroup namespace the name of a pod's group is hidden. */
const char *machine_container(void)
{
    return getenv("KUBERNETES_SERVICE_HOST") ? "Kubernetes" : follow_clues(container_clues);
}
