// Software-defined events for C++11. The objects are only handles: an event outlives them, until it is unregistered.
#ifndef PAPI_SDE_LIB_HPP
#define PAPI_SDE_LIB_HPP

#include <exception>
#include <type_traits>

#include "sde_lib.h"

namespace papi_sde
{

class PapiSde
{
    class Handle
    {
      protected:
        static void require(int status)
        {
            if (status != SDE_OK)
                throw std::exception();
        }

        void *handle = nullptr;
    };

  public:
    using Comparison = int (*)(const void *, const void *);

    class CreatedCounter : Handle
    {
      public:
        CreatedCounter(papi_handle_t library, const char *name, int mode)
        {
            require(papi_sde_create_counter(library, name, mode, &handle));
        }

        template <typename T> int increment(const T &amount)
        {
            return papi_sde_inc_counter(handle, static_cast<long long>(amount));
        }

        int reset()
        {
            return papi_sde_reset_counter(handle);
        }
    };

    class Recorder : Handle
    {
      public:
        Recorder(papi_handle_t library, const char *name, size_t size, Comparison compare)
        {
            require(papi_sde_create_recorder(library, name, size, compare, &handle));
        }

        template <typename T> int record(const T &value)
        {
            return papi_sde_record(handle, sizeof value, &value);
        }

        int reset()
        {
            return papi_sde_reset_recorder(handle);
        }
    };

    class CountingSet : Handle
    {
      public:
        CountingSet(papi_handle_t library, const char *name)
        {
            require(papi_sde_create_counting_set(library, name, &handle));
        }

        template <typename T> int insert(size_t key_size, const T &element, uint32_t type_id)
        {
            return papi_sde_counting_set_insert(handle, sizeof element, key_size, &element, type_id);
        }

        template <typename T> int insert(const T &element, uint32_t type_id)
        {
            return insert(sizeof element, element, type_id);
        }

        template <typename T> int remove(size_t key_size, const T &element, uint32_t type_id)
        {
            return papi_sde_counting_set_remove(handle, key_size, &element, type_id);
        }
    };

    PapiSde(const char *library_name) : library(papi_sde_init(library_name))
    {
    }

    // T is a float, a double, or an integer of 64 bits, or a signed one of 32.
    template <typename T> int register_counter(const char *name, int mode, T &variable)
    {
        using Plain = typename std::remove_cv<T>::type;

        return papi_sde_register_counter(library, name, mode, type_of<Plain>(), const_cast<Plain *>(&variable));
    }

    template <typename T, typename P>
    int register_counter_cb(const char *name, int mode, T (*callback)(P *), P &argument)
    {
        if (type_of<T>() != PAPI_SDE_long_long)
            return SDE_EINVAL;
        return papi_sde_register_counter_cb(library, name, mode, PAPI_SDE_long_long,
                                            reinterpret_cast<papi_sde_fptr_t>(reinterpret_cast<void (*)()>(callback)),
                                            &argument);
    }

    int unregister_counter(const char *name)
    {
        return papi_sde_unregister_counter(library, name);
    }

    int describe_counter(const char *name, const char *description)
    {
        return papi_sde_describe_counter(library, name, description);
    }

    int add_counter_to_group(const char *name, const char *group, uint32_t operation)
    {
        return papi_sde_add_counter_to_group(library, name, group, operation);
    }

    // Each gives an object for the caller to delete, or nullptr.
    CreatedCounter *create_counter(const char *name, int mode)
    {
        return make<CreatedCounter>(name, mode);
    }

    Recorder *create_recorder(const char *name, size_t size, Comparison compare)
    {
        return make<Recorder>(name, size, compare);
    }

    CountingSet *create_counting_set(const char *name)
    {
        return make<CountingSet>(name);
    }

  private:
    template <typename T> static constexpr int type_of()
    {
        return std::is_same<T, double>::value                         ? PAPI_SDE_double
               : std::is_same<T, float>::value                        ? PAPI_SDE_float
               : !std::is_integral<T>::value                          ? -1
               : sizeof(T) == sizeof(long long)                       ? PAPI_SDE_long_long
               : std::is_signed<T>::value && sizeof(T) == sizeof(int) ? PAPI_SDE_int
                                                                      : -1;
    }

    template <typename Made, typename... Arguments> Made *make(Arguments... arguments)
    {
        try {
            return new Made(library, arguments...);
        } catch (const std::exception &) {
            return nullptr;
        }
    }

    papi_handle_t library;
};

template <typename T> PapiSde::CreatedCounter &operator+=(PapiSde::CreatedCounter &counter, T amount)
{
    counter.increment(amount);
    return counter;
}

inline PapiSde::CreatedCounter &operator++(PapiSde::CreatedCounter &counter)
{
    return counter += 1;
}

inline PapiSde::CreatedCounter &operator--(PapiSde::CreatedCounter &counter)
{
    return counter += -1;
}

} // namespace papi_sde

#endif
