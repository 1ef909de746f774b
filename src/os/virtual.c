/* The hypervisor and the container of os/machine.h. */
#include <stdio.h>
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
    {NULL, NULL, ""},
};

static const struct clue container_clues[] = {
    {"/proc/self/cgroup", "kubepods", "Kubernetes"},
    {"/.dockerenv", "", "Docker"},
    {"/run/.containerenv", "", "Podman"},
    {"/.singularity.d/runscript", "", "Apptainer"},
    {"/run/systemd/container", "lxc", "LXC"},
    {"/run/systemd/container", "systemd-nspawn", "systemd-nspawn"},
    {NULL, NULL, NULL},
};

static const char *follow_clues(const struct clue *clue)
{
    char text[256];

    while (clue->path && !(file_text(text, sizeof text, "%s", clue->path) && strstr(text, clue->text)))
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

const char *machine_container(void)
{
    return follow_clues(container_clues);
}
