const cloud = require('petlore-client')
const config = require('./config')

App({
  onLaunch() {
    cloud.init(config.server)
  },
})
